"""The few meanings by which one post takes back another.

Word vectors put opposites close together, and the labels hold too few reversals to part them, so
these are given, in the notation of `Wording.meaning`. Words without ``~`` serve where the table
knows another sense, as it does of "lifted".
"""

NEGATION = "~not ~no ~never ~didn't ~isn't hasn't haven't wasn't weren't won't nicht kein* pas"
DENIAL = (
    "~false ~denies denied hoax untrue unfounded debunk* refute* correction contrary"
    " desmient* desmint* desment* niega* nega dément faux fausse* smenti* dementier* опроверг*"
)
UNDOINGS = {
    "~warning ~alert watch ban curfew lockdown ~evacuation allerta alerte warnung": (
        "lifted lifts ~cancelled cancels rescinded revoked cancela* canceló levanta levantan"
        " levantada descarta* levée annulée revocat* aufgehoben entwarnung отмен* 解除"
    ),
    "~closed shut suspend* blocked": "~reopened resumes resumed reabr* reabiert* rouvr* riapert*",
    "outage* blackout power": "restored restablec* rétabli*",
    "~collapsed ~destroyed burst broke": "intact* intakt undamaged",
    "~missing": "~found",
    "~dead ~died": "alive",
    "~arrested detained": "released ~freed",
}
"""A state, and its end."""
RENEWAL = "~again ~another new fresh second reissued reimposed nuev* nouvel* erneut*"
"""What tells a state's return from a late echo of it."""
