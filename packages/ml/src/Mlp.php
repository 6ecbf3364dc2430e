<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Closure;
use LogicException;
use OpenCL\ML\Training\Columns;
use OpenCL\ML\Training\Dice;
use OpenCL\ML\Training\Network;
use OpenCL\ML\Training\Rows;
use OpenCL\ML\Training\Saveable;
use OpenCL\ML\Training\Settings;
use OpenCL\ML\Training\Trainer;
use OpenCL\NDArray;
use ValueError;

/** A multilayer perceptron that learns from a table: what `MlpClassifier` and `MlpRegressor` share. */
abstract class Mlp
{
    use Saveable;

    private readonly Settings $settings;
    private ?Columns $columns = null;
    private ?Network $network = null;
    /** @var list<Epoch> */
    private array $history = [];

    /**
     * A setting that is null follows the number of rows.
     *
     * @param list<int> $hidden the width of each hidden layer; none makes a linear model
     * @param int|null $seed fixes the first weights, the validation rows and the order of the rows
     * @param int|null $epochs the most passes over the rows
     * @param int|null $batchSize the most rows in a step
     * @param float|null $validation the share of the rows that is set aside to tell when to stop
     * @param int|null $patience how many epochs without progress end the training
     */
    public function __construct(
        array $hidden = [128],
        ?int $seed = null,
        ?int $epochs = null,
        ?int $batchSize = null,
        float $learningRate = 3e-3,
        float $weightDecay = 1e-2,
        ?float $validation = null,
        ?int $patience = null,
    ) {
        $this->settings = new Settings(
            $hidden,
            $seed,
            $epochs,
            $batchSize,
            $learningRate,
            $weightDecay,
            $validation,
            $patience,
        );
    }

    /** @return list<Epoch> the losses of the last `fit()` */
    public function history(): array
    {
        return $this->history;
    }

    /**
     * Trains a new network. Nothing is changed if that fails.
     *
     * @param iterable<mixed> $samples
     * @param Closure(NDArray, NDArray): NDArray $loss the mean loss of a network's outputs, given their targets
     * @param list<int> $classes that of each row, where there are classes
     */
    protected function train(
        iterable $samples,
        NDArray $targets,
        int $outputs,
        Closure $loss,
        ?callable $progress,
        array $classes = [],
    ): void {
        [$columns, $scaled] = Columns::learn($samples, '$samples');
        $rows = new Rows($scaled, $targets);
        if (count($rows) !== count($targets)) {
            $kind = $classes ? 'labels' : 'targets';
            throw new ValueError(sprintf('There are %d samples and %d %s', count($rows), count($targets), $kind));
        }
        $dice = new Dice($this->settings->seed);
        [$training, $validation] = $rows->split($this->settings->validationShare(count($rows)), $classes, $dice);
        $untrained = Network::random([$scaled->shape[1], ...$this->settings->hidden, $outputs], $dice);
        $trainer = new Trainer($this->settings, $loss, $dice);
        [$this->network, $this->history] = $trainer->train($untrained, $training, $validation, $progress);
        $this->columns = $columns;
    }

    /** @param iterable<mixed> $samples */
    protected function outputs(iterable $samples): NDArray
    {
        if ($this->network === null) {
            throw new LogicException('The model has not been trained. Call fit() first');
        }
        $outputs = $this->network->forwardInBlocks($this->columns->scale($samples, '$samples'));
        if (!$outputs->isfinite()->all()->item()) {
            $row = $outputs->isfinite()->all(1)->argmin()->item();
            throw new ValueError("Row $row of \$samples is too far from those of fit() to compute with");
        }
        return $outputs;
    }

    protected function state(): array
    {
        return [
            'settings' => get_object_vars($this->settings),
            'columns' => $this->columns === null ? null : get_object_vars($this->columns),
            'layers' => $this->network?->layers,
            'history' => array_map(get_object_vars(...), $this->history),
        ];
    }

    protected function restore(array $state): void
    {
        $this->settings = new Settings(...$state['settings']);
        $this->columns = $state['columns'] === null ? null : new Columns(...$state['columns']);
        $this->network = $state['layers'] === null ? null : new Network($state['layers']);
        $this->history = array_map(fn (array $epoch): Epoch => new Epoch(...$epoch), $state['history']);
    }
}
