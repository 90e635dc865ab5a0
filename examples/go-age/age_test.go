package age

import "testing"

func TestAdults(t *testing.T) {
	if !IsAdult(30) || IsAdult(5) {
		t.Fail()
	}
}
