<?php

declare(strict_types=1);

namespace Models;

use GdImage;
use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use OpenCL\NN;
use RuntimeException;

require_once __DIR__ . '/../../packages/ml/autoload.php';

/** ResNet-18 and ResNet-34, as timm publishes them. */
final class ResNet
{
    /**
     * @param array<string, mixed> $config the model's config.json
     * @param array<string, NDArray> $weights its model.safetensors
     */
    public function __construct(private readonly array $config, private readonly array $weights)
    {
        if (!in_array($config['architecture'] ?? '', ['resnet18', 'resnet34'], true)) {
            throw new RuntimeException("The model is not timm's resnet18 or resnet34");
        }
    }

    public static function load(string $model): self
    {
        $files = ModelFiles::open($model);
        return new self($files->json('config.json'), NDArray::loadAll($files->path('model.safetensors'), map: true));
    }

    /** The probability of each class. */
    public function classify(GdImage $image): NDArray
    {
        return NN::softmax($this->forward($this->prepare($image)->expandDims(0)))[0];
    }

    /** Scales the shorter side, cuts out the middle and standardises the colours: [3, side, side]. */
    public function prepare(GdImage $image): NDArray
    {
        $settings = $this->config['pretrained_cfg'];
        [$side, $size] = [$settings['input_size'][1], [imagesy($image), imagesx($image)]];
        $shorter = (int) ($side / $settings['crop_pct']);
        $scaled = array_map(fn (int $length): int => intdiv($length * $shorter, min($size)), $size);
        $middle = array_map(function (int $length) use ($side): string {
            $start = (int) round(($length - $side) / 2, mode: PHP_ROUND_HALF_EVEN);
            return "$start:" . ($start + $side);
        }, $scaled);

        $x = NDArray::fromImage($image, channels: 3)->astype(DType::Float32)->transpose([2, 0, 1])->expandDims(0);
        $x = NN::interpolate($x, $scaled, mode: $settings['interpolation'], antialias: true);
        $x = $x["0, :, $middle[0], $middle[1]"]->clip(0, 255) / 255;
        $byChannel = fn (string $name): NDArray => NDArray::from($settings[$name], $x->dtype)->reshape([3, 1, 1]);
        return ($x - $byChannel('mean')) / $byChannel('std');
    }

    /** From [images, 3, height, width] to the logits, [images, classes]. */
    public function forward(NDArray $x): NDArray
    {
        $x = NN::maxPool2d(NN::relu($this->convolve($x, 'conv1', 'bn1', stride: 2)), 3, stride: 2, padding: 1);
        for ($stage = 1; $stage <= 4; $stage++) {
            for ($i = 0; isset($this->weights["layer$stage.$i.conv1.weight"]); $i++) {
                $x = $this->block($x, "layer$stage.$i", stride: $stage > 1 && $i === 0 ? 2 : 1);
            }
        }
        return NN::linear($x->mean(axis: [2, 3]), $this->weights['fc.weight'], $this->weights['fc.bias']);
    }

    private function block(NDArray $x, string $name, int $stride): NDArray
    {
        $y = NN::relu($this->convolve($x, "$name.conv1", "$name.bn1", $stride));
        $y = $this->convolve($y, "$name.conv2", "$name.bn2");
        $shortcut = $stride === 1 ? $x : $this->convolve($x, "$name.downsample.0", "$name.downsample.1", $stride);
        return NN::relu($y + $shortcut);
    }

    /** A convolution and its batch normalisation. */
    private function convolve(NDArray $x, string $convolution, string $norm, int $stride = 1): NDArray
    {
        $filters = $this->weights["$convolution.weight"];
        return NN::batchNorm(
            NN::conv2d($x, $filters, stride: $stride, padding: intdiv($filters->shape[2], 2)),
            $this->weights["$norm.running_mean"],
            $this->weights["$norm.running_var"],
            $this->weights["$norm.weight"],
            $this->weights["$norm.bias"],
        );
    }
}
