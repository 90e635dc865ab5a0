def adult?(age)
  age >= 18
end
