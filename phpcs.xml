<?xml version="1.0"?>
<ruleset name="opencl">
    <file>bench</file>
    <file>examples</file>
    <file>packages</file>
    <file>php-tests</file>
    <file>stubs</file>
    <file>tools</file>
    <!-- What run-tests.php leaves beside a failed test. -->
    <exclude-pattern>php-tests/*\.php$</exclude-pattern>
    <arg name="extensions" value="php,inc/php"/>
    <rule ref="PSR12">
        <!-- Scripts both declare and run; a stub file declares many classes. -->
        <exclude name="PSR1.Files.SideEffects"/>
        <exclude name="PSR1.Classes.ClassDeclaration"/>
    </rule>
</ruleset>
