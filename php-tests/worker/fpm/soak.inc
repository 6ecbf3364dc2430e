<?php

declare(strict_types=1);

namespace Worker;

require_once __DIR__ . '/../servers.inc';
require_once __DIR__ . '/../ledger.inc';

const WORKERS = 4;

/** Keeps four php-fpm workers busy. */
function soak(int $requests): Ledger
{
    [$server, $ledger] = [new Fpm(Ledger::pages(), WORKERS), new Ledger()];
    $server->load('work', Ledger::queries($requests), WORKERS, $ledger->enter(...));
    if (count($ledger->kilobytes) > WORKERS || str_contains($server->log(), 'exited')) {
        $ledger->problems[] = "a worker was restarted: {$server->log()}";
    }
    return $ledger;
}
