<?php

final class AgeTest extends PHPUnit\Framework\TestCase
{
    public function testAdults(): void
    {
        $this->assertTrue(is_adult(30) && !is_adult(5));
    }
}
