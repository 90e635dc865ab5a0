<?php

function is_adult(int $age): bool
{
    return $age >= 18;
}
