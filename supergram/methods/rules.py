"""Learned rules: 1- to 3-grams described by features, and judged by a rule list."""

from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from supergram.counting.counted import Spelled
from supergram.counting.neighbours import CountOpenings
from supergram.counting.steps import Steps
from supergram.methods.candidates import Candidates
from supergram.methods.method import Method, Ranking

_PARTS_OF_SPEECH = dict(
    zip(b"NAVGROX", ["noun", "adjective", "verb", "participle", "adverb", "other", "number"], strict=True)
)


class Rules(Method):
    def plan(self, steps: Steps) -> Ranking:
        return steps.derive(self._score, self.gather(steps))

    def gather(self, steps: Steps) -> Candidates:
        spelled = self.find_candidates(steps, 1, 3)
        return steps.derive(
            self.candidates, steps.derive(Spelled.with_columns, spelled, steps.scan(CountOpenings, spelled))
        )

    def _score(self, candidates: Candidates) -> Ranking:
        assert self.settings.rules
        scores, accepted = self.settings.rules.apply(features_of(candidates))
        return self.rank(candidates, {"score": scores, "accepted": accepted})


def features_of(candidates: Candidates) -> dict[str, NDArray[Any]]:
    words, lengths, frequency = candidates.words, candidates.lengths, candidates.frequency
    names = np.array([_PARTS_OF_SPEECH.get(tag, "other") for tag in words.tags.tolist()], object)
    zipf = np.log10(words.general_frequencies)[words.forms] + 9
    rarest = np.full(len(candidates), np.inf)
    np.minimum.at(rarest, candidates.content.parts, zipf)
    own_zipf = np.log10(candidates.word_frequencies / candidates.total_words[candidates.content.parts]) + 9
    log_probability = _log_probability(candidates)
    numbers = {
        "words": lengths,
        "stop_words": candidates.all_words - lengths,
        "letters": candidates.sum_over_words(np.array(list(map(len, words.strings)))[words.forms]) / lengths,
        "hyphens": pc.count_substring(candidates.spelled.texts, "-").to_numpy(),
        "frequency": frequency,
        "document_share": candidates.documents / candidates.total_documents,
        "log_probability": log_probability,
        "perplexity": np.exp(-log_probability / lengths),
        "unseen_words": candidates.sum_over_words(
            candidates.word_frequencies == frequency[candidates.content.parts]
        ),
        "commonness": rarest,
        "keyness": candidates.sum_over_words(own_zipf - zipf) / lengths,
    } | {name: candidates.tally[name] / frequency for name in CountOpenings.sums}
    return {name: np.round(column.astype(np.float64), 9) for name, column in numbers.items()} | {
        "pattern": words.patterns.to_numpy(zero_copy_only=False),
        "first_part_of_speech": names[words.firsts],
        "last_part_of_speech": names[words.lasts],
        "ending": np.array([word[-3:] for word in words.strings], object)[words.lasts],
    }


def _log_probability(candidates: Candidates) -> NDArray[Any]:
    """Under the corpus's bigram model of content words: log P(w1) + Σ log P(wi | wi−1)."""
    content, counts = candidates.content, candidates.word_frequencies
    probabilities = counts / candidates.total_words[content.parts]
    later = np.flatnonzero(content.scales).astype(np.int32)
    probabilities[later] = candidates.count_of(content.keys_between(later - 1, later)) / counts[later - 1]
    return candidates.sum_over_words(np.log(probabilities))
