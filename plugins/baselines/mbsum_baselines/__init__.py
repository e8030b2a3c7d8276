"""What the two papers compare against. See docs/methods/baselines.md."""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_detectors() -> list[Stage]:
    return [
        Stage(name, description, f"mbsum_baselines.detectors.{name}:{stage_class}")
        for name, description, stage_class in [
            ("kmeans", "Clusters of similar texts, whatever their times", "KMeansDetector"),
            (
                "hiscovery",
                "Multinomial words, Gaussian times (Li et al. 2005)",
                "HiscoveryDetector",
            ),
            ("dtm", "A dynamic topic model (Blei & Lafferty 2006); an extra", "DtmDetector"),
        ]
    ]


@hookimpl
def mbsum_rankers() -> list[Stage]:
    return [
        Stage(name, description, f"mbsum_baselines.rankers.{where}")
        for name, description, where in [
            ("random", "Chance, as a floor for comparisons", "simple:RandomRanker"),
            ("popularity", "The most reposted first", "simple:PopularityRanker"),
            ("user", "How often a text is repeated", "simple:RepetitionRanker"),
            ("centroid", "Cosine with the episode's mean text", "simple:CentroidRanker"),
            ("embedding", "Central but diverse sentence vectors", "embedding:EmbeddingRanker"),
            ("topic", "Topic signatures (Lin & Hovy 2000)", "signatures:SignatureRanker"),
            ("hybrid", "The mean rank under topic and user", "signatures:HybridRanker"),
            ("lexrank", "Centrality among similar texts (Erkan & Radev 2004)", "lexrank:LexRanker"),
            ("ets", "Centrality within and across dates (after Yan et al. 2011)", "ets:EtsRanker"),
            ("tpm", "TPM-like: topics through time (after Ren et al. 2013)", "tpm:TpmRanker"),
        ]
    ]


@hookimpl
def mbsum_composers() -> list[Stage]:
    about = "The top unique posts (Harabagiu & Hickl 2011)"
    return [Stage("top", about, "mbsum_baselines.top:TopPosts")]
