--TEST--
examples/groups.php gives NumPy's statistics of the penguins, some of whose values are missing
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
$penguins = glob(dirname(getenv('OPENCL_TEST_DIGITS'), 2) . '/tests/data/openml/id_42585/data-*.arff.gz')[0];
foreach (['species' => 0, 'sex' => 6] as $by => $column) {
    [$status, $output] = run_php([__DIR__ . '/../../examples/groups.php', $penguins, $by]);
    check("$by, status", $status ? $output : 0, 0);
    [$names, $wanted] = json_decode(numpy('import csv, gzip, json
rows = np.array([*csv.reader(line for line in gzip.open(sys.argv[1], "rt") if line[0] == chr(34))])
x, labels = np.where(rows == "?", "nan", rows)[:, 2:6].astype(float), rows[:, int(sys.argv[2])]
assert np.isnan(x).any()
names = [*dict.fromkeys(labels)]
ways = [lambda x: np.isnan(x).sum(), np.nanmean, np.nanstd, np.nanmin, np.nanmedian, np.nanmax]
print(json.dumps([names, [float(way(part)) for name in names for part in x[labels == name].T for way in ways]]))', $penguins, $column));
    preg_match_all('/^\S+(?= +missing)/m', $output, $groups);
    preg_match_all('/\d[\d.]*/', $output, $found);
    check("$by, groups", $groups[0], $names);
    check("$by, statistics", array_filter(array_map(fn ($a, $b) => $a === null || abs($a - $b) > 0.006, $found[0], $wanted)), []);
}
?>
--EXPECT--
species, status: ok
species, groups: ok
species, statistics: ok
sex, status: ok
sex, groups: ok
sex, statistics: ok
