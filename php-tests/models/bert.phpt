--TEST--
Bert gives NumPy's embeddings, whatever the padding, and in Float16 too
--FILE--
<?php
use Models\{Bert, Hub};
use OpenCL\{DType, NDArray};
require __DIR__ . '/models.inc';
require EXAMPLES . '/models/Bert.php';
require EXAMPLES . '/models/Hub.php';

reference('write_bert', $folder = scratch_tree());
[$config, $weights] = [Hub::json("$folder/config.json"), NDArray::loadAll("$folder/model.safetensors")];
$texts = [[2, 40, 7, 3], range(2, 38), [2, 3], [2, 0, 0, 88, 3]];
$answer = reference('bert', $folder, $texts);

check_close('a padded batch', (new Bert($config, $weights))->embed($texts), $answer, 1e-5);
check_no_doubles('no doubles', fn () => (new Bert($config, $weights))->embed($texts));
$half = (new Bert($config, $weights, DType::Float16))->embed($texts);
check_close('Float16', $half, $answer, 5e-3);
check('its type', $half->dtype, DType::Float32);
check_failure('another model', fn () => new Bert(['model_type' => 'gpt2'], $weights), 'not a BertModel');
check_failure('another activation', fn () => new Bert(['hidden_act' => 'relu'] + $config, $weights), 'is relu');
?>
--EXPECT--
a padded batch: ok
no doubles: ok
Float16: ok
its type: ok
another model: ok
another activation: ok
