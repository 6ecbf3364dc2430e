--TEST--
A mapped file gives the values of a plain load, takes no device memory, and is never written
--INI--
opencl.array_backend=device
--FILE--
<?php
require __DIR__ . '/arrays.inc';

use OpenCL\{Context, NDArray};

chdir(scratch_folder());
numpy('
from safetensors.numpy import save_file
a = (np.arange(300 * 128) % 251).reshape(300, 128)
np.save("plain", a.astype("f4")); np.save("fortran", np.asfortranarray(a.astype("i4")))
np.save("swapped", a.astype(">f4")); np.save("complex", (a + 2j).astype("c8")); np.save("bool", np.tile(a > 9, 2))
np.savez("many", a=a.astype("f4"))
save_file({"wide": a, "few": a[0, :3].astype("i4"), "single": a.astype("f4"), "half": a.astype("f2")}, "many.safetensors")
whole = open("plain.npy", "rb").read()
for name, extra in ("shifted", 4), ("odd", 1):
    open(name + ".npy", "wb").write(whole[:8] + bytes([118 + extra, 0]) + whole[10:127] + b" " * extra + whole[127:])
# Its last byte is the last of a page.
np.save("pages", np.ones((3 * 65536 - 128) // 4, "f4"))');
$gpu = Context::default();
$shares = (bool) $gpu->device->info(CL_DEVICE_HOST_UNIFIED_MEMORY);

foreach (['plain', 'fortran', 'swapped', 'complex', 'bool', 'shifted', 'odd', 'pages'] as $name) {
    check($name, NDArray::load("$name.npy", map: true)->toBytes(), NDArray::load("$name.npy")->toBytes());
}
$bytes = fn (array $arrays) => array_map(fn ($array) => [$array->shape, $array->dtype, $array->toBytes()], $arrays);
foreach (['many.npz', 'many.safetensors'] as $name) {
    check($name, $bytes(NDArray::loadAll($name, map: true)), $bytes(NDArray::loadAll($name)));
}
check('last page', NDArray::load('pages.npy', map: true)->sum()->item(), 49120.0);

foreach (['plain', 'fortran', 'shifted'] as $name) {
    $gpu->forget('');
    $taken = growth('device_bytes', function () use ($gpu, $name, &$array) {
        $gpu->remember($name, fn () => NDArray::load("$name.npy", map: true));
        $array = $gpu->remember($name, fn () => exit('made twice'));
    });
    check("$name is shared", $taken <= 0, $shares);
    check("$name in a kernel", (int) $array[299]->sum()->item(), array_sum(array_map(fn ($i) => $i % 251, range(38272, 38399))));
}

$hash = md5_file('plain.npy');
$changed = NDArray::load('plain.npy', map: true)->with('0, 0', -1);
check('update', [$changed[0][0]->item(), md5_file('plain.npy')], [-1.0, $hash]);

$old = $gpu->remember('plain', fn () => exit('forgotten'));
$before = $old->toBytes();
NDArray::zeros([20_000])->save('plain.npy');
check('replaced', [$old->toBytes(), NDArray::load('plain.npy', map: true)->shape], [$before, [20_000]]);

$cut = $gpu->remember('shifted', fn () => exit('forgotten'));
ftruncate(fopen('shifted.npy', 'r+'), 100);
$uses = ['read' => fn () => $cut->toBytes(), 'kernel' => fn () => $cut[299]->sum()->item(), 'copy' => fn () => $cut->toBuffer()];
foreach ($uses as $label => $use) {
    check_failure("cut, $label", $use, $shares ? 'shifted.npy was changed in place while it was mapped' : 'no failure');
}
check('made again', $gpu->remember('shifted', fn () => NDArray::zeros([1]))->shape, $shares ? [1] : [300, 128]);
check_failure('cut before', fn () => NDArray::load('shifted.npy', map: true), 'the file is cut');

[$old, $cut, $array, $changed, $uses, $use] = null;
array_map($gpu->forget(...), ['plain', 'fortran', 'shifted']);
// rusticl's kernels keep their last arguments, so there only a file that no kernel has read must be gone.
$gone = getcwd() . ($gpu->device->platformName === 'rusticl' ? '/complex.npy' : '/');
for ($tries = 0; $tries < 500 && str_contains(file_get_contents('/proc/self/maps'), $gone); $tries++) {
    $gpu->finish();
    usleep(10_000);
}
check('unmapped', $tries < 500, true);
?>
--EXPECT--
plain: ok
fortran: ok
swapped: ok
complex: ok
bool: ok
shifted: ok
odd: ok
pages: ok
many.npz: ok
many.safetensors: ok
last page: ok
plain is shared: ok
plain in a kernel: ok
fortran is shared: ok
fortran in a kernel: ok
shifted is shared: ok
shifted in a kernel: ok
update: ok
replaced: ok
cut, read: ok
cut, kernel: ok
cut, copy: ok
made again: ok
cut before: ok
unmapped: ok
