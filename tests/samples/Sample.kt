package shop
const val LIMIT = 10
class Sample {
    @Suppress("unused")
    fun total(items: List<Item>, user: User?): Long {
        if (!known) throw IllegalStateException("no user")
        checkPermission(user)
        var sum = -1L
        for (i in 0..LIMIT) {
            if (items[i] == null) continue
            sum += user?.price ?: i * 2.5
            count++
        }
        try { save(sum and 7, true) } catch (error: IOException) { undo(error) } finally { close() }
        when (sum) {
            1 -> this.owner = user
            else -> clear()
        }
        logger.info("total $sum")
        require(sum > LIMIT)
        return if (admin && known) sum else maxOf(sum, LIMIT)
    }
    fun show(name: String): String = escapeHtml(name.trim())
    fun run(job: Job) {
        synchronized(this) { job.join() }
        while (open) { pump(listOf(a).filter { it in all }, Regex("^a+$")) }
    }
}
fun outer(size: Int) { if (size < LIMIT) return; nested(size) }
fun nested(size: Int) {
    if (size < LIMIT) return
    owner = user?.name
    send(user?.name, name.substring(size), *all, retry = again)
    when (kind) {
        Kind.A, Kind.B -> worker.join()
    }
    do { pump() } while (kind is Open)
    if (MessageDigest.isEqual(a, b)) { start() } else { close() }
}
