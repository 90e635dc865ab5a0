return function(age)
  return age >= 18
end
