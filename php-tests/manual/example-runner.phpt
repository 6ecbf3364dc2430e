--TEST--
The runner of the manual's examples finds each PHP block, and notices each way of failing
--FILE--
<?php
require __DIR__ . '/blocks.inc';

$page = "```php\none();\n```\n\n```text\nnot(PHP)\n```\n- item\n  ```php\n  two();\n  ```\n";
check('blocks', php_blocks($page), [2 => "one();\n", 10 => "two();\n"]);

check('sound', block_failure('mkdir("a"); touch("a/b"); assert(is_file(__DIR__ . "/a/b")); echo cl_error_name(0);'), null);
foreach (['echo $unset;', 'throw new Exception();', 'exit(3);', 'assert(1 === 2);', 'echo'] as $code) {
    check($code, is_string(block_failure($code)), true);
}
?>
--EXPECT--
blocks: ok
sound: ok
echo $unset;: ok
throw new Exception();: ok
exit(3);: ok
assert(1 === 2);: ok
echo: ok
