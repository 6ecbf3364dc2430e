<?php

// Many requests to php-fpm, some of which die with commands in flight: ./dev run bench/checks/soak.php [REQUESTS]

declare(strict_types=1);

require __DIR__ . '/../../php-tests/worker/fpm/soak.inc';

exit(Worker\soak((int) ($argv[1] ?? 20_000))->report(mostGrowthMegabytes: 2));
