"""Write the documents of a result as JSON Lines, the only format that the peers read."""

import argparse
import json
from pathlib import Path

import pyarrow.dataset


def convert(result: Path, destination: Path) -> None:
    documents = pyarrow.dataset.dataset(result / "documents", format="parquet")
    with destination.open("w", encoding="utf-8") as file:
        for batch in documents.to_batches(columns=["text"], batch_size=256):
            for record in batch.to_pylist():
                file.write(json.dumps(record, ensure_ascii=False) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.json_lines", description=__doc__)
    parser.add_argument("result", type=Path, help="the output folder of an extraction")
    parser.add_argument("destination", type=Path, help="the .jsonl file to write")
    arguments = parser.parse_args()
    convert(arguments.result, arguments.destination)


if __name__ == "__main__":
    main()
