<?xml version="1.0"?>
<phpunit bootstrap="tests/bootstrap.php" cacheResult="false" failOnRisky="true" failOnWarning="true">
    <testsuites>
        <testsuite name="ml">
            <directory>tests</directory>
        </testsuite>
    </testsuites>
</phpunit>
