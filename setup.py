import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
VERSION = re.search(r'VERSION = "(.+)"', (HERE / "supergram/model/version.py").read_text())[1]
REQUIREMENTS = [line for line in (HERE / "requirements.txt").read_text().splitlines() if line[:1].isalpha()]
TEST = [
    *("hypothesis>=6.100", "pytest>=8", "pytest-xdist>=3"),
    *("fpdf2>=2.8", "python-docx>=1.1", "reportlab>=4"),  # to make documents for the tests
    *("rdflib>=7", "translate-toolkit>=3.13"),  # other people's readers of the exports
    "setuptools>=68",
    "scipy",  # an independent check of chi-squared
]

setup(
    name="supergram",
    version=VERSION,
    description="Terminology extraction for legislation and other specialist text, on Apache Beam",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    license_files=["LICENSE", "NOTICE"],
    python_requires=">=3.11",
    packages=find_packages(include=["supergram*", "transforms*", "pipeline*"]),
    package_data={
        "supergram": ["py.typed"],
        "supergram.termbase.exports": ["page/*"],
        "supergram.language.data": ["*.md", "*.tsv", "*.txt", "*/*"],
        "transforms": ["py.typed"],
    },
    install_requires=REQUIREMENTS,
    extras_require={
        "aws": ["apache-beam[aws]"],
        "gcp": ["apache-beam[gcp]"],
        "model": ["sentence-transformers>=3"],
        "cloud-test": ["apache-beam[aws,gcp]", "hypothesis>=6.100", "moto[server]>=5", "pytest>=8"],
        "test": TEST,
        "dev": [*TEST, "import-linter>=2.7", "mypy>=1.10", "ruff>=0.6"],
        "browser": ["hypothesis>=6.100", "pytest>=8", "selenium>=4.51"],
        "bench": [
            "duckdb>=1.1",
            "eflomal>=2",
            "gensim>=4.3",
            "mwparserfromhell>=0.6",
            "python-docx>=1.1",
            "reportlab>=4",
        ],
    },
    entry_points={"console_scripts": ["supergram = pipeline.cli:run"]},
)
