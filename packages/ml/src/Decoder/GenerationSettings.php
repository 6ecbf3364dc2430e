<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use OpenCL\ML\Hub\ModelFiles;

/** What a model's generation_config.json says about choosing tokens. The caller gives length, temperature and top-p. */
final class GenerationSettings
{
    /** Settings that would change the reply and are not implemented, each with the value that switches it off. */
    private const UNSUPPORTED = [
        'bad_words_ids' => [],
        'begin_suppress_tokens' => [],
        'constraints' => [],
        'dola_layers' => null,
        'encoder_no_repeat_ngram_size' => 0,
        'encoder_repetition_penalty' => 1,
        'epsilon_cutoff' => 0,
        'eta_cutoff' => 0,
        'exponential_decay_length_penalty' => null,
        'force_words_ids' => [],
        'forced_bos_token_id' => null,
        'forced_eos_token_id' => null,
        'guidance_scale' => 1,
        'max_time' => null,
        'min_length' => 0,
        'min_new_tokens' => 0,
        'min_p' => 0,
        'no_repeat_ngram_size' => 0,
        'num_beam_groups' => 1,
        'num_beams' => 1,
        'num_return_sequences' => 1,
        'penalty_alpha' => 0,
        'sequence_bias' => [],
        'stop_strings' => [],
        'suppress_tokens' => [],
        'token_healing' => false,
        'top_h' => null,
        'typical_p' => 1,
        'watermarking_config' => null,
    ];

    /**
     * @param list<int> $endIds the tokens that end a reply
     * @param int $topK how many of the likeliest tokens sampling draws from; 0 for all
     */
    public function __construct(
        public readonly array $endIds = [],
        public readonly float $repetitionPenalty = 1.0,
        public readonly int $topK = 0,
    ) {
    }

    public static function load(ModelFiles $files): self
    {
        // Older models keep these settings in config.json.
        $file = $files->has('generation_config.json') ? 'generation_config.json' : 'config.json';
        $values = $files->json($file);
        $values['eos_token_id'] ??= $files->json('config.json')['eos_token_id'] ?? null;
        $options = new Options($values, "the $file of $files->name");
        $options->requireOff(self::UNSUPPORTED);

        $endIds = array_values((array) $options->get('eos_token_id'));
        if (array_filter($endIds, is_int(...)) !== $endIds) {
            $options->refuse('eos_token_id', 'must be an id or a list of ids');
        }
        return new self($endIds, $options->positive('repetition_penalty', 1.0), $options->int('top_k', 0, min: 0));
    }
}
