"""Make the editor's table of word vectors, by passing each word through a teacher once.

    pip install sentence-transformers
    python plugins/editor/distil_word_vectors.py DATA

The words are those in two multilingual models' vocabularies, and those that several topics of the
data use. No post is shown to the teacher, so the table knows nothing of any topic.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from transformers import AutoTokenizer

import mbsum
from mbsum_editor.skim.table import ANCHORS, CENTROIDS, WORDS

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIKIPEDIA_WORDS = "google-bert/bert-base-multilingual-cased"
SETS = ("crisis", "informative", "matches", "news", "nuggets", "streams")
DIMENSIONS, PARTS, CENTROIDS_PER_PART = 128, 32, 256
FEWEST_TOPICS, FEWEST_USES = 2, 4
NEAREST, UNRELATED = 4, 0.4
UNSPACED = r"^[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+$"


def words_in(data: Path) -> list[str]:
    """Those that several topics use, the most widespread first."""
    topics: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    for folder in (path for name in SETS for path in sorted((data / name).iterdir())):
        if folder.is_dir():
            tokens = mbsum.Corpus(mbsum.read(sorted(folder.glob("posts.*")) or folder)).tokens
            counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
            used = tokens.are(mbsum.TokenKind.WORD, mbsum.TokenKind.STOP_WORD) & (counts > 0)
            words, counts = tokens.vocabulary.filter(used), counts[used]
            topics.update(words)
            uses.update(dict(zip(words, counts, strict=True)))
            spread.update(dict(zip(words, np.sqrt(counts / counts.sum()), strict=True)))
    common = (word for word, _ in spread.most_common())
    return [word for word in common if topics[word] >= FEWEST_TOPICS and uses[word] >= FEWEST_USES]


def vocabulary(common: list[str], teacher: SentenceTransformer) -> pl.Series:
    pieces = pl.Series(list(teacher.tokenizer.get_vocab()))
    starts = pieces.filter(pieces.str.starts_with("▁") | pieces.str.contains(UNSPACED))
    others = pl.Series([*AutoTokenizer.from_pretrained(WIKIPEDIA_WORDS).get_vocab(), *common])
    words = pl.concat([starts.str.strip_prefix("▁"), others]).str.to_lowercase()
    return words.filter(words.str.contains(r"^\p{L}[\p{L}\p{M}']*$")).unique().sort()


def quantised(vectors: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Product quantisation: each few dimensions become one byte. The codes, and their centroids."""
    # A random rotation spreads the variance evenly over the parts.
    rotation, _ = np.linalg.qr(rng.normal(size=(DIMENSIONS, DIMENSIONS)))
    parts = np.split((vectors @ rotation).astype(np.float32), PARTS, axis=1)
    sample = rng.permutation(len(vectors))[:30_000]
    fits = [KMeans(CENTROIDS_PER_PART, max_iter=20, random_state=0).fit(p[sample]) for p in parts]
    codes = np.column_stack([fit.predict(part) for fit, part in zip(fits, parts, strict=True)])
    return codes.astype(np.uint8), np.array([fit.cluster_centers_ for fit in fits], np.float16)


def nearest_anchors(vectors: np.ndarray, anchors: np.ndarray) -> dict[str, np.ndarray]:
    nearest, closeness = [], []
    for block in np.array_split(vectors, 50):
        cosines = block @ anchors.T
        nearest.append(np.argpartition(-cosines, NEAREST, axis=1)[:, :NEAREST].astype(np.uint16))
        above = np.take_along_axis(cosines, nearest[-1], 1) - UNRELATED
        weights = np.maximum(above, 0) / (1 - UNRELATED)
        closeness.append(weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1))
    levels = (255 * np.vstack(closeness)).astype(np.uint8)
    return {"anchors": np.vstack(nearest) * (levels > 0), "closeness": levels}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    teacher = SentenceTransformer(TEACHER).bfloat16()
    common = words_in(parser.parse_args().data)
    words = vocabulary(common, teacher)
    vectors = teacher.encode(words.to_list(), batch_size=512, normalize_embeddings=True)
    # Whitened, since the first directions only tell word fragments from words.
    vectors = PCA(DIMENSIONS, whiten=True, random_state=0).fit_transform(vectors)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    codes, centroids = quantised(vectors, np.random.default_rng(0))
    rows = pl.Series(common).replace_strict(words, range(len(words)), default=None).drop_nulls()
    anchors = nearest_anchors(vectors, vectors[rows.head(ANCHORS).to_numpy()])
    table = pl.DataFrame({"word": words, "code": codes, **anchors})
    table.write_parquet(WORDS, compression_level=19)
    np.save(CENTROIDS, centroids)


if __name__ == "__main__":
    main()
