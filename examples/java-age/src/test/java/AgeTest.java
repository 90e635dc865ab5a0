import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class AgeTest {
    @Test
    public void adults() {
        assertTrue(Age.isAdult(30) && !Age.isAdult(5));
    }
}
