<?php

// Web servers that a test starts for itself, with the extension under test, and that end with their object.

declare(strict_types=1);

namespace Worker;

use RuntimeException;

abstract class Server
{
    /** Holds the pages and the log, where a worker that cannot read the checkout can reach them. */
    public readonly string $folder;
    /** @var resource|null */
    private $process = null;

    /** @param array<string, string> $pages each page's code, without its opening tag */
    protected function __construct(array $pages)
    {
        $this->folder = sys_get_temp_dir() . '/opencl-server-' . bin2hex(random_bytes(6));
        mkdir($this->folder);
        chmod($this->folder, 0755);
        foreach ($pages as $name => $code) {
            $this->put("$name.php", "<?php\n$code");
        }
        // Unlike a destructor, this runs after a fatal error too.
        $server = \WeakReference::create($this);
        register_shutdown_function(fn () => $server->get()?->stop());
    }

    public function __destruct()
    {
        $this->stop();
    }

    /**
     * The body of the answer.
     *
     * @param array<string, int|string> $query
     */
    public function get(string $page, array $query = []): string
    {
        return $this->receive($this->send($page, $query));
    }

    /**
     * Starts a request.
     *
     * @param array<string, int|string> $query
     * @return resource for receive()
     */
    abstract public function send(string $page, array $query = []);

    /** @param resource $connection */
    abstract public function receive($connection): string;

    /**
     * Keeps $atOnce requests open until all have been answered.
     *
     * @param iterable<array<string, int|string>> $queries
     * @param callable(array<string, int|string>, string, float): mixed $see gets a query, its answer and its seconds
     */
    public function load(string $page, iterable $queries, int $atOnce, callable $see): void
    {
        [$open, $sent] = [[], []];
        $collect = function () use (&$open, &$sent, $see): void {
            [$ready, $none] = [$open, null];
            stream_select($ready, $none, $none, 120) or throw new RuntimeException("no answer: {$this->log()}");
            foreach ($ready as $n => $connection) {
                $see($sent[$n][0], $this->receive($connection), microtime(true) - $sent[$n][1]);
                unset($open[$n], $sent[$n]);
            }
        };
        foreach ($queries as $n => $query) {
            [$sent[$n], $open[$n]] = [[$query, microtime(true)], $this->send($page, $query)];
            count($open) < $atOnce || $collect();
        }
        while ($open) {
            $collect();
        }
    }

    public function put(string $name, string $contents): void
    {
        file_put_contents("$this->folder/$name", $contents);
        chmod("$this->folder/$name", 0644);
    }

    public function log(): string
    {
        return file_get_contents("$this->folder/log");
    }

    /**
     * Starts the server, and waits for its log to match $ready.
     *
     * @param list<string> $command
     * @param array<string, string>|null $environment
     * @return list<string> the match
     */
    protected function start(array $command, ?array $environment, string $ready): array
    {
        $log = ['file', "$this->folder/log", 'a'];
        $this->process = proc_open($command, [['file', '/dev/null', 'r'], $log, $log], $pipes, '/', $environment);
        for ($deadline = time() + 60; !preg_match($ready, $this->log(), $match); usleep(5000)) {
            if (time() > $deadline || !proc_get_status($this->process)['running']) {
                throw new RuntimeException("$command[0] did not start: {$this->log()}");
            }
        }
        return $match;
    }

    /** @return resource */
    protected static function connect(string $address)
    {
        $connection = stream_socket_client($address) ?: throw new RuntimeException("nothing answers at $address");
        stream_set_timeout($connection, 120);
        return $connection;
    }

    protected static function withoutHeaders(string $answer): string
    {
        return explode("\r\n\r\n", $answer, 2)[1] ?? '';
    }

    private function stop(): void
    {
        if ($this->process !== null) {
            proc_terminate($this->process);
            proc_close($this->process);
            $this->process = null;
            array_map(unlink(...), glob("$this->folder/*"));
            rmdir($this->folder);
        }
    }
}

abstract class HttpServer extends Server
{
    protected string $address;

    public function send(string $page, array $query = [])
    {
        $connection = self::connect("tcp://$this->address");
        fwrite($connection, "GET /$page.php?" . http_build_query($query) . " HTTP/1.0\r\n\r\n");
        return $connection;
    }

    public function receive($connection): string
    {
        return self::withoutHeaders(stream_get_contents($connection));
    }
}

/** `php -S`, which every PHP has, and which serves all its requests from one process. */
final class BuiltInServer extends HttpServer
{
    /** @param array<string, string> $pages */
    public function __construct(array $pages)
    {
        parent::__construct($pages);
        $settings = ['-d', 'display_errors=1', '-d', 'html_errors=0', '-d', 'log_errors=0'];
        $command = [PHP_BINARY, ...$settings, '-q', '-S', '127.0.0.1:0', '-t', $this->folder];
        $this->address = $this->start($command, null, '~http://(127\.0\.0\.1:\d+)\) started~')[1];
    }
}

/** Debian's Apache with the event MPM: one process whose threads each run the thread-safe PHP in $module. */
final class Apache extends HttpServer
{
    /** @param array<string, string> $pages */
    public function __construct(array $pages, string $module, int $threads)
    {
        parent::__construct($pages);
        $this->address = stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false);
        $this->put('httpd.conf', <<<CONF
            LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
            LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
            LoadModule php_module "$module"
            ServerName localhost
            Listen $this->address
            User www-data
            Group www-data
            DocumentRoot .
            PidFile pid
            ErrorLog log
            ServerLimit 2
            StartServers 1
            MinSpareThreads 1
            ThreadsPerChild $threads
            MaxRequestWorkers $threads
            SetHandler application/x-httpd-php
            CONF);
        // Its own session, since Apache ends by signalling its whole process group.
        $command = ['setsid', '/usr/sbin/apache2', '-d', $this->folder, '-f', 'httpd.conf', '-D', 'FOREGROUND'];
        $this->start($command, null, '/resuming normal operations/');
    }

    /** As `apachectl graceful` does, which unloads PHP and loads it again. */
    public function reload(): void
    {
        $count = fn (): int => substr_count($this->log(), 'resuming normal operations');
        $before = $count();
        exec('kill -USR1 ' . (int) file_get_contents("$this->folder/pid"));
        for ($deadline = time() + 60; $count() === $before; usleep(5000)) {
            time() < $deadline || throw new RuntimeException("Apache did not come back: {$this->log()}");
        }
    }
}

/** The distribution's php-fpm with its own php.ini, on a Unix socket. Under root its workers are www-data. */
final class Fpm extends Server
{
    /** The pool clears the environment, so only the choice of driver is passed on. */
    private const DRIVER_CHOICE = ['OCL_ICD_VENDORS', 'RUSTICL_ENABLE', 'OPENCL_DEVICE'];
    private const BEGIN_REQUEST = 1;
    private const PARAMS = 4;
    private const STDIN = 5;
    private const STDOUT = 6;
    private const RESPONDER = 1;

    /**
     * @param array<string, string> $pages
     * @param int|null $workers a fixed number, or null for the stock pool's dynamic ones
     * @param list<string> $pool more lines for the pool
     */
    public function __construct(array $pages, ?int $workers = 1, array $pool = [])
    {
        $binary = self::binary() ?? throw new RuntimeException('php-fpm is not installed for this PHP');
        parent::__construct($pages);
        foreach (array_filter(array_intersect_key(getenv(), array_flip(self::DRIVER_CHOICE))) as $name => $value) {
            $pool[] = "env[$name] = \"$value\"";
        }
        $manager = $workers === null
            ? ['pm = dynamic', 'pm.max_children = 5', 'pm.min_spare_servers = 1', 'pm.max_spare_servers = 3']
            : ['pm = static', "pm.max_children = $workers"];
        $this->put('fpm.conf', implode("\n", [
            '[global]',
            "error_log = \"$this->folder/log\"",
            '[www]',
            ...posix_geteuid() === 0 ? ['user = www-data', 'group = www-data'] : [],
            "listen = \"$this->folder/socket\"",
            ...$manager,
            ...$pool,
        ]) . "\n");
        $environment = array_intersect_key(getenv(), array_flip(['PHP_INI_SCAN_DIR', 'LD_PRELOAD']));
        $command = [$binary, '--nodaemonize', '--fpm-config', "$this->folder/fpm.conf"];
        $this->start($command, $environment + ['PATH' => '/usr/bin:/bin'], '/ready to handle connections/');
    }

    public static function binary(): ?string
    {
        $path = dirname(PHP_BINARY, 2) . '/sbin/php-fpm';
        $names = [$path . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION, $path];
        return current(array_filter($names, 'is_executable')) ?: null;
    }

    public function send(string $page, array $query = [])
    {
        $variables = [
            'REQUEST_METHOD' => 'GET',
            'SCRIPT_FILENAME' => "$this->folder/$page.php",
            'QUERY_STRING' => http_build_query($query),
        ];
        $encoded = '';
        foreach ($variables as $name => $value) {
            $encoded .= pack('CN', strlen($name), strlen($value) | 1 << 31) . $name . $value;
        }
        $record = fn (int $type, string $content = '') => pack('CCnnxx', 1, $type, 1, strlen($content)) . $content;
        $connection = self::connect("unix://$this->folder/socket");
        fwrite($connection, $record(self::BEGIN_REQUEST, pack('nx6', self::RESPONDER))
            . $record(self::PARAMS, $encoded) . $record(self::PARAMS) . $record(self::STDIN));
        return $connection;
    }

    public function receive($connection): string
    {
        [$records, $output] = [stream_get_contents($connection), ''];
        for ($at = 0; $at < strlen($records); $at += 8 + $header['length'] + $header['padding']) {
            $header = unpack('x/Ctype/x2/nlength/Cpadding', $records, $at);
            $output .= $header['type'] === self::STDOUT ? substr($records, $at + 8, $header['length']) : '';
        }
        return self::withoutHeaders($output);
    }
}
