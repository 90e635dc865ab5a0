pub fn is_adult(age: u32) -> bool {
    age >= 18
}

#[cfg(test)]
mod tests {
    #[test]
    fn adults() {
        assert!(super::is_adult(30) && !super::is_adult(5));
    }
}
