let limit = 10
class Cart {
    @available(iOS 13, *)
    func total(items: [Item], user: User?) throws -> Int {
        guard known else { throw CartError("no user") }
        checkPermission(user)
        var sum = -limit
        for i in 0..<limit {
            if items[i] == nil { continue }
            sum += user?.price ?? i * 2 & 7
        }
        do { try save(sum, strict: true) } catch { undo(error) }
        switch sum {
        case 1: self.owner = user
        default: break
        }
        print("total \(sum)")
        precondition(sum > limit)
        return !admin && known ? sum : max(sum, limit)
    }
    func show(name: String) -> String { return escapeHTML(name.lowercased()) }
    func run() async {
        lock.lock()
        defer { lock.unlock() }
        while open { await pump([a].filter { $0.on }, [a: 1.5]) }
    }
}
let Most = 3
func outer(size: Int) {
    if size < limit { return }
    inner(size)
}
func inner(size: Int) {
    if size < limit { return }
    if lost { throw Lost() }
    owner = user?.name
    send(user?.name, all[size..<limit], NSRegularExpression(pattern: "^a"))
    do { try open() } catch { let why = error }
    switch kind {
    case .a, .b: group.wait()
    default: break
    }
    repeat { gate.lock(); gate.unlock() } while secure_compare(a, b)
}
