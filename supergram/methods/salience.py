"""TF-IDF, cosine-normalised in each document, and summed over the documents."""

from collections.abc import Iterable

import numpy as np

from supergram.arrays.keys import KeyIndex
from supergram.arrays.types import Counts
from supergram.counting.matches import Matches
from supergram.counting.passes import Findings
from supergram.counting.sums import UNIT, SumOverOccurrences
from supergram.counting.windows import Content
from supergram.methods.measures.src_formulas import inverse_document_frequency


class SumSalience(SumOverOccurrences):
    """Adds `salience`, in UNITs. The candidates of each length are a vector of their own."""

    def columns(self, findings: Findings) -> Iterable[str]:
        return ["salience"]

    def values(self, content: Content, matches: Matches, findings: Findings) -> Iterable[Counts]:
        idf = inverse_document_frequency(
            findings.candidates["documents"][matches.rows], findings.size.documents
        )
        parts = content.parts[matches.firsts].astype(np.int64)
        in_document = KeyIndex((parts << 32 | matches.rows).view(np.uint64)).groups
        vectors = parts * findings.longest + (matches.lasts - matches.firsts)
        # Each of a term's tf occurrences adds tf · idf², which makes (tf · idf)².
        norms = np.sqrt(np.bincount(vectors, np.bincount(in_document)[in_document] * idf**2))
        return [np.rint(idf / norms[vectors] * UNIT).astype(np.int64)]
