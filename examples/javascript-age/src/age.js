export const isAdult = (age) => age >= 18;
