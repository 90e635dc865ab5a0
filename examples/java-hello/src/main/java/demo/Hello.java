package demo;

public class Hello {
    public static void main(String[] names) {
        for (String name : names) {
            System.out.println(greet(name, names.length));
        }
    }

    static String greet(String name, int guests) {
        String greeting = "Hello, " + name;
        if (guests > 1) {
            return greeting + " and friends";
        } else {
            return greeting;
        }
    }
}
