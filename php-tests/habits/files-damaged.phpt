--TEST--
A file with a byte inserted is refused, and names: loads the sound arrays of a mixed one
--FILE--
<?php
use OpenCL\{NDArray};
require __DIR__ . '/../arrays/arrays.inc';
chdir(scratch_folder());
$numbers = NDArray::arange(10_000);
NDArray::saveAll('good.safetensors', ['a' => $numbers, 'b' => $numbers + 1]);
$numbers->save('good.npy');
$refusals = [];
foreach (['good.safetensors' => NDArray::loadAll(...), 'good.npy' => NDArray::load(...)] as $name => $load) {
    file_put_contents('damaged', $bytes = substr_replace(file_get_contents($name), "\0", -999, 0));
    foreach ([['damaged'], ['damaged', 'map' => true], ['data://;base64,' . base64_encode($bytes)]] as $arguments) {
        $refusals[] = strrchr(failure_of(fn () => $load(...$arguments)), ':');
    }
}
check('a byte inserted', $refusals, array_fill(0, 6, ': it is longer than its header says'));

numpy('
np.savez("mixed.npz", x=np.arange(3), labels=np.array(["a", "b"]), y=np.arange(2))
with open("two.npy", "wb") as file:
    np.save(file, np.arange(2))
    np.save(file, np.arange(3))');
$lists = fn (array $arrays) => array_map(fn ($array) => $array[':3']->toArray(), $arrays);
check('two arrays in one .npy', NDArray::load('two.npy')->toArray(), [0, 1]);
check_failure('an entry of strings', fn () => NDArray::loadAll('mixed.npz'), 'array "labels": its type \'<U1\' is none of DType\'s; pass names:');
check('the others, in the order named', $lists(NDArray::loadAll('mixed.npz', names: ['y', 'x'])), ['y' => [0, 1], 'x' => [0, 1, 2]]);
check_failure('a name that is not there', fn () => NDArray::loadAll('mixed.npz', names: ['z']), 'it has no array "z"; it has "x", "labels", "y"');
file_put_contents('mixed', $bytes = preg_replace('/"I64"/', '"F4_"', file_get_contents('good.safetensors'), 1));
$each = array_map(fn ($how) => $lists(NDArray::loadAll(...$how, names: ['b'])), [['mixed'], ['mixed', 'map' => true], ['data://;base64,' . base64_encode($bytes)]]);
check('safetensors', [$each, NDArray::loadAll('mixed', names: [])], [array_fill(0, 3, ['b' => [1, 2, 3]]), []]);
?>
--EXPECT--
a byte inserted: ok
two arrays in one .npy: ok
an entry of strings: ok
the others, in the order named: ok
a name that is not there: ok
safetensors: ok
