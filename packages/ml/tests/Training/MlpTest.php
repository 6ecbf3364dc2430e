<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Training;

use Closure;
use OpenCL\Linalg;
use OpenCL\ML\Epoch;
use OpenCL\ML\MlpClassifier;
use OpenCL\ML\MlpRegressor;
use OpenCL\ML\TrainingException;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class MlpTest extends TestCase
{
    private const CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]];

    private string $path;

    protected function setUp(): void
    {
        $this->path = tempnam(sys_get_temp_dir(), 'mlp');
    }

    protected function tearDown(): void
    {
        unlink($this->path);
    }

    public static function labels(): array
    {
        return [
            'ints' => [7, -1, [7, -1]],
            'bools' => [true, false, [1, 0]],
            'floats' => [0.1 + 0.2, 0.3, ['0.30000000000000004', '0.3']],
            'numeric strings' => ['10', '1e1', [10, '1e1']],
            'bytes' => ["caf\xe9", '', ["caf\xe9", '']],
        ];
    }

    /** @dataProvider labels */
    public function testLearnsExclusiveOrAndKeepsTheLabelsType(mixed $same, mixed $other, array $keys): void
    {
        $labels = [$same, $other, $other, $same];
        $model = (new MlpClassifier(seed: 1, epochs: 80))->fit(self::CORNERS, $labels);
        $model->save($this->path);
        foreach ([$model, MlpClassifier::load($this->path), unserialize(serialize($model))] as $copy) {
            $this->assertSame($labels, $copy->predict(self::CORNERS));
            $this->assertSame($model->proba(self::CORNERS), $copy->proba(self::CORNERS));
            $this->assertSame($keys, array_keys($copy->proba(self::CORNERS)[0]));
            $this->assertEquals($model->history(), $copy->history());
        }
    }

    public function testTakesRowsInEveryForm(): void
    {
        $keyed = array_map(fn (array $row) => ['a' => "$row[0].0", 'b' => "$row[1]"], self::CORNERS);
        $forms = [
            NDArray::from(self::CORNERS),
            array_map(NDArray::from(...), self::CORNERS),
            array_combine([9, 'x', 3, 4], $keyed),
            array_map(fn (array $row) => (object) $row, $keyed),
            (fn () => yield from $keyed)(),
            // As PDO::FETCH_BOTH gives them.
            array_map(fn (array $row) => ['a' => $row[0], 0 => $row[0], 'b' => $row[1], 1 => $row[1]], self::CORNERS),
        ];
        $fit = fn (iterable $rows) => (new MlpClassifier(seed: 1, epochs: 3))->fit($rows, NDArray::from([0, 1, 1, 1]));
        $wanted = $fit(self::CORNERS)->proba([[1, 0]]);
        foreach ($forms as $rows) {
            $this->assertEqualsWithDelta($wanted, $fit($rows)->proba([[1, 0]]), 1e-6);
        }
        $this->assertEqualsWithDelta($wanted, $fit($keyed)->proba([['id' => 'x', 'b' => 0, 'a' => 1]]), 1e-6);
        $this->assertSame([], $fit($keyed)->predict([]));
        $this->assertSame([], $fit($keyed)->proba((fn () => yield from [])()));
    }

    public function testASeedFixesTheResult(): void
    {
        $fit = fn (?int $seed) => (new MlpRegressor(seed: $seed, epochs: 2, validation: 0.2))
            ->fit(range(1, 100), range(100, 1))
            ->predict([5])[0];
        $this->assertEqualsWithDelta($fit(1), $fit(1), 1e-4);
        $this->assertNotEquals($fit(1), $fit(2));
        $this->assertNotEquals($fit(null), $fit(null));
    }

    public function testALinearModelFindsTheLeastSquares(): void
    {
        $x = NDArray::normal([200, 3], seed: 1);
        $y = $x->matmul([2, -1, 0.5]) + NDArray::normal([200], seed: 2);
        $design = NDArray::concat([$x, NDArray::ones([200, 1])], axis: 1);
        $weights = Linalg::solve($design->transpose()->matmul($design), $design->transpose()->matmul($y));
        $model = (new MlpRegressor(hidden: [], seed: 1, weightDecay: 0, validation: 0))->fit($x, $y);
        $this->assertEqualsWithDelta($design->matmul($weights)->toArray(), $model->predict($x), 0.1);
    }

    public function testFitsBadlyScaledAndConstantColumns(): void
    {
        $row = fn (float $t, float $constant) => ['time' => 1.7e9 + $t, 'tiny' => $t * 1e-12, 'same' => $constant];
        $target = fn (float $t) => ['price' => 1e9 + 1e3 * sin($t), 'fee' => 0.1];
        $times = NDArray::linspace(0, 6, 120)->toArray();
        $samples = array_map(fn (float $t) => $row($t, 0.1), $times);
        (new MlpRegressor(seed: 1))->fit($samples, array_map($target, $times))->save($this->path);
        [$predicted] = MlpRegressor::load($this->path)->predict([$row(2.01, 500)]);
        $this->assertEqualsWithDelta($target(2.01), $predicted, 50);
        $this->assertSame(0.1, $predicted['fee']);
    }

    public function testDoesNotLearnTheNoiseOfASmallTable(): void
    {
        $x = NDArray::normal([1300, 10], seed: 1);
        $y = $x[':, 0'] + NDArray::normal([1300], seed: 2);
        $predicted = (new MlpRegressor(seed: 1))->fit($x[':300'], $y[':300'])->predict($x['300:']);
        $this->assertLessThan(0.25, ($x['300:, 0'] - $predicted)->square()->mean()->item());
    }

    public function testGivesTheClassesSharesWhereRowsSayNothing(): void
    {
        $labels = [...array_fill(0, 90, 'no'), ...array_fill(0, 10, 'yes')];
        $chance = fn (bool $balanced) => (new MlpClassifier(seed: 1))
            ->fit(array_fill(0, 100, [1]), $labels, balanced: $balanced)
            ->proba([[1]])[0]['yes'];
        $this->assertEqualsWithDelta(0.1, $chance(false), 0.03);
        $this->assertEqualsWithDelta(0.5, $chance(true), 0.1);
    }

    public function testFindsRareClassesAtTheEndOfSortedRows(): void
    {
        $common = NDArray::normal([600, 2], seed: 1)->toArray();
        $rare = NDArray::normal([6, 2], mean: 5, std: 0.3, seed: 2)->toArray();
        $labels = [...array_fill(0, 600, 'common'), ...array_fill(0, 6, 'rare'), 'single'];
        $model = (new MlpClassifier(seed: 1))->fit([...$common, ...$rare, [-6, 6]], $labels);
        $this->assertSame(['common', 'rare', 'single'], $model->predict([[0, 0], [5, 5], [-6, 6]]));
        $this->assertSame(['common', 'rare', 'single'], $model->classes());
    }

    public function testStopsEarlyAndKeepsTheBestEpoch(): void
    {
        [$x, $noise] = [NDArray::normal([100, 20], seed: 1), NDArray::normal([100], seed: 2)];
        $reported = [];
        $report = function (Epoch $epoch) use (&$reported): void {
            $reported[] = $epoch;
        };
        $model = (new MlpRegressor(seed: 1, validation: 0.3, patience: 12))->fit($x, $noise, $report);
        $this->assertSame($model->history(), $reported);

        $losses = array_column($reported, 'validationLoss', 'number');
        $best = array_search(min($losses), $losses, true);
        $this->assertCount($best + 12, $losses);
        $stopped = (new MlpRegressor(seed: 1, epochs: $best, validation: 0.3, patience: 12))->fit($x, $noise);
        $this->assertEqualsWithDelta($stopped->predict($x), $model->predict($x), 1e-4);
    }

    public function testAFailedFitLeavesTheModelAsItWas(): void
    {
        $model = (new MlpClassifier(seed: 1, epochs: 2))->fit(self::CORNERS, [0, 1, 1, 1]);
        $before = $model->proba(self::CORNERS);
        try {
            $model->fit([[1], [2]], ['a', 'b'], fn () => throw new TrainingException('Enough'));
        } catch (TrainingException) {
            $after = $model->proba(self::CORNERS);
        }
        $this->assertEqualsWithDelta($before, $after, 1e-6);
    }

    public static function faults(): array
    {
        $fit = fn (iterable $rows, array $labels = [0, 1]) => (new MlpClassifier(epochs: 1))->fit($rows, $labels);
        $keyed = [['a' => 1, 'b' => 2], ['a' => 3, 'b' => 4]];
        $regress = fn (float $rate) => (new MlpRegressor(seed: 1, learningRate: $rate))->fit([1, 2, 3], [1, 4, 9]);
        return [
            [fn () => new MlpClassifier(hidden: [0]), '$hidden must be a list of ints greater than 0, [0] given'],
            [fn () => new MlpClassifier(validation: 1), '$validation must be at least 0 and less than 1'],
            [fn () => (new MlpRegressor())->predict([[1]]), 'Call fit() first'],
            [fn () => $fit([]), '$samples must not be empty'],
            [fn () => $fit([[1], [2], [3]]), 'There are 3 samples and 2 labels'],
            [fn () => $fit([['a' => 1], ['a' => null]]), "\$samples has NaN or null in row 1, column 'a'"],
            [fn () => $fit([[1, INF], [1, 2]]), '$samples has an infinity in row 0, column 1'],
            [fn () => $fit([['a' => 1], ['a' => 'red']]), '$samples [1]["a"] must be a number'],
            [fn () => $fit([['a' => 1], ['a' => 2, 'b' => 3]]), '$samples [1]'],
            [fn () => $fit($keyed, [1, 1]), 'at least 2 different values, 1 given'],
            [fn () => $fit($keyed, [1, '1']), "\$labels has both 1 and '1'"],
            [fn () => $fit($keyed, [1, null]), 'null given in row 1'],
            [fn () => $fit($keyed, [1.0, NAN]), '$labels has NAN in row 1'],
            [fn () => $fit($keyed)->predict([1, 2]), 'Put a single row within [ and ]'],
            [fn () => $fit($keyed)->predict([[1, 2, 3]]), 'must have 2 columns, as in fit(), 3 given'],
            [fn () => $fit($keyed)->predict([['a' => 1]]), '"b"'],
            [fn () => $fit($keyed)->predict([[1, 2], [1e300, 0]]), 'Row 1 of $samples is too far'],
            [fn () => (new MlpRegressor())->fit($keyed, [1, NAN]), '$targets has NaN or null in row 1'],
            [fn () => $regress(100), 'The training has diverged at epoch 2'],
            [fn () => $regress(1e30), 'The training has diverged at epoch 2'],
        ];
    }

    /** @dataProvider faults */
    public function testNamesAFault(Closure $call, string $message): void
    {
        $this->expectExceptionMessage($message);
        $call();
    }

    public function testRefusesAnotherKindsFile(): void
    {
        (new MlpRegressor())->save($this->path);
        $this->expectExceptionMessage('holds an OpenCL\ML\MlpRegressor, and not an OpenCL\ML\MlpClassifier');
        MlpClassifier::load($this->path);
    }

    public function testRefusesAFileThatIsCut(): void
    {
        (new MlpRegressor(epochs: 1))->fit([1, 2], [3, 4])->save($this->path);
        file_put_contents($this->path, substr(file_get_contents($this->path), 0, -10));
        $this->expectExceptionMessage($this->path);
        MlpRegressor::load($this->path);
    }
}
