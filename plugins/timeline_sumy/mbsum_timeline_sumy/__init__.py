"""Timeline-Sumy: Chang, Tang, Yin, Yamada and Liu, IJCAI 2016."""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_detectors() -> list[Stage]:
    return [
        Stage(
            "crp",
            "Episodes with Gamma life cycles under a Chinese restaurant process",
            "mbsum_timeline_sumy.crp.detector:CrpDetector",
        )
    ]


@hookimpl
def mbsum_rankers() -> list[Stage]:
    return [
        Stage(
            "ltr",
            "Learning to rank by time, text and popularity",
            "mbsum_timeline_sumy.ltr.ranker:LtrRanker",
        )
    ]


@hookimpl
def mbsum_composers() -> list[Stage]:
    about = "The best post of each episode (Chang et al. 2016)"
    return [Stage("per-episode", about, "mbsum_timeline_sumy.per_episode:BestPerEpisode")]
