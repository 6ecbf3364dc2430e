<?php

declare(strict_types=1);

namespace Worker;

require_once __DIR__ . '/../servers.inc';
require_once __DIR__ . '/../ledger.inc';

const WORKERS = 4;

/** Keeps four php-fpm workers busy. One request in twenty dies; the slow time limit is one death in fifty. */
function soak(int $requests): Ledger
{
    $server = new Fpm(Ledger::pages(), WORKERS);
    $quickDeaths = array_values(array_diff(array_keys(Ledger::DEATHS), ['time']));
    [$ledger, $open, $queries, $sent] = [new Ledger(), [], [], 0];
    while ($sent < $requests || $open) {
        for (; $sent < $requests && count($open) < WORKERS; $sent++) {
            $death = intdiv($sent, 20);
            $how = $death % 50 === 7 ? 'time' : $quickDeaths[$death % count($quickDeaths)];
            $queries[$sent] = ['n' => $sent] + ($sent % 20 === 10 ? ['die' => $how] : []);
            $open[$sent] = $server->send('work', $queries[$sent]);
        }
        [$ready, $none] = [$open, null];
        stream_select($ready, $none, $none, 120) or throw new \RuntimeException('no worker answers');
        foreach ($ready as $n => $connection) {
            $ledger->enter($queries[$n], $server->receive($connection));
            unset($open[$n], $queries[$n]);
        }
    }
    if (count($ledger->kilobytes) > WORKERS || str_contains($server->log(), 'exited')) {
        $ledger->problems[] = "a worker was restarted: {$server->log()}";
    }
    return $ledger;
}
