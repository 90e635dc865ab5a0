<?php
declare(strict_types=1);
const LIMIT = 10;
class Cart {
    #[Route("/total")]
    function total(array $items, $user): int {
        if (!$user) { throw new Exception("no user"); }
        $this->authorize($user);
        $sum = -LIMIT;
        for ($i = 0; $i < count($items); $i++) {
            if ($items[$i] === null) continue;
            $sum += $items[$i]?->price ?? $i * 2 & 7;
        }
        try { save($sum, true); } catch (Exception $error) { undo($error); } finally { close(); }
        switch ($sum) { case 1: $this->owner = $user; break; }
        error_log("total $sum");
        assert($sum);
        return $user->admin && $known ? max($sum, LIMIT) : [$sum];
    }
}
function show($name) { return htmlspecialchars(strtolower($name) . 'x'); }
$same = fn($a, $b) => hash_equals($a, $b);
foreach ($all as $one) { echo match ($one) { 1 => preg_match('/^a+$/', $one), default => $b }; }
function outer($size) { if ($size < LIMIT) return; inner($size); }
function inner($size) {
    if ($size < LIMIT) return;
    $gate->lock();
    do { $worker->join(); } while (send(substr($name, $size), array_filter($all), retry: $again));
    $gate->unlock();
}
