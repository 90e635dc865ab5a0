require "json"
LIMIT = 10
class Cart
  def total(items, user)
    raise ArgumentError, "no user" unless user
    authorize! user
    sum = -LIMIT
    (1..LIMIT).each do |i|
      next if items[i] == nil
      sum += items[i]&.price * 2 & 7
    end
    begin
      save(sum, strict: true)
    rescue IOError => error
      undo(error)
    ensure
      close
    end
    case sum
    when 1 then @owner = user
    end
    logger.info "total #{sum}"
    if !user.admin && sum < LIMIT
      return [sum].select(&:odd?).min
    end
    sum ? escape_html(user.name) : { a: sum }
  end

  def run(thread)
    mutex.synchronize { thread.join }
    pump(/^a+$/) while secure_compare(a, b)
  end
end
def outer(size)
  return if size < LIMIT
  inner(size)
end
def inner(size)
  return if size < LIMIT
  if name[size..].start_with?(prefix) then open else close end
end
