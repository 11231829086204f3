"""TF-IDF, cosine-normalised in each document, and summed over the documents."""

from collections.abc import Iterable

import numpy as np

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts
from supergram.counting.matches import Matches
from supergram.counting.sums import ONE, SumOverOccurrences
from supergram.counting.windows import Content
from supergram.methods.measures.src_formulas import inverse_document_frequency


class SumSalience(SumOverOccurrences):
    """As a multiple of ONE. The candidates of each length are a vector of their own."""

    sums = ("salience",)

    def values(self, content: Content, matches: Matches) -> Iterable[Counts]:
        tally = self.counted.tally
        all_documents = tally.per_row(self.counted.lists.documents)
        idf = inverse_document_frequency(tally["documents"][matches.rows], all_documents[matches.rows])
        parts = content.parts[matches.firsts].astype(np.int64)
        in_document = KeyIndex((parts << 32 | matches.rows).view(np.uint64)).groups
        vectors = parts * self.counted.longest + (matches.lasts - matches.firsts)
        # Each of a term's tf occurrences adds tf · idf², which makes (tf · idf)².
        norms = np.sqrt(np.bincount(vectors, np.bincount(in_document)[in_document] * idf**2))
        return [np.rint(idf / norms[vectors] * ONE).astype(np.int64)]
