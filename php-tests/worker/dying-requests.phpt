--TEST--
Requests that die with commands in flight leave the worker usable, with nothing leaked
--FILE--
<?php
require __DIR__ . '/worker.inc';
require __DIR__ . '/ledger.inc';
[$server, $ledger] = [new Worker\BuiltInServer(Worker\Ledger::pages()), new Worker\Ledger()];
foreach (array_keys(Worker\Ledger::DEATHS) as $n => $how) {
    foreach ([['n' => $n, 'die' => $how], ['n' => -$n]] as $query) {
        $ledger->enter($query, $server->get('work', $query));
    }
}
check('problems', $ledger->problems, []);
check('requests of each worker', array_map(count(...), array_values($ledger->kilobytes)), [12]);
?>
--EXPECT--
problems: ok
requests of each worker: ok
