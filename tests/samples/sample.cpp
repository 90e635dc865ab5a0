#include <vector>
namespace shop {
template <int N = 3> class Cart {
  public:
    virtual void clear() = 0;
    Cart() : size{1} {}
    std::string show(const std::string &name) const
    {
        std::lock_guard<std::mutex> guard(mutex);
        if (name.empty()) { throw std::runtime_error("no name"); }
        try { items.reserve(16); save(name); } catch (const Error &error) { undo(error); }
        for (auto &item : items) { std::cerr << "item" << 1; out << item; }
        auto get = [&]() { return std::min(size, N); };
        return name;
    }
};
int *Cart::find(int size) { worker.join(); return size < 2 ? first : nullptr; }
bool Cart::fits() { std::regex digits("^a+"); return all.front().substr(size) == all.filter(open); }
static_assert(sizeof(int) == 4);
}
