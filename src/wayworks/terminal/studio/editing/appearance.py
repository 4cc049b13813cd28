"""How forms show some keys. A key that is not named here gets a plain field."""

TABULAR = {
    "zones",
    "walkways",
    "entrances",
    "gates",
    "shops",
    "restaurants",
    "rest_areas",
    "toilets",
    "roster",
    "steps",
}
RARE = {
    "position", "variation", "classes", "staffed", "first_bag_min", "bags_per_min", "inbound", "piers",
    "origin", "direction", "load_limit", "growth", "most_staff", "most_on_duty",
    "most_hours_per_week", "starts", "earliest_start", "latest_start", "fitted",
}  # fmt: skip
SYNONYMS = {"place": "checkpoint", "servers": "lanes"}  # in a closure
SLIDERS = {"demand": (0.5, 1.5, 0.01), "show_up_earlier_min": (-30, 60, 5)}
HINTS = {"time": "06:00", "map": "name = value, …", "nested": "[[x, y], …]"}  # by kind of field
NOUNS = {
    "roster": "shift",
    "checkin": "row of desks",
    "toilets": "toilets",
    "fitted": "fitted queue",
    "opening": "opening hours",
    "processes": "process",
    "facilities": "facility",
}
HELP = {
    "columns": "Headers that are not recognised, like departure = STD. An empty one is ignored.",
    "load_factor": "Share of seats taken, where the schedule gives no passengers.",
    "originating_share": "Those who pass security. The others connect.",
    "level_spread": "How far the level may be off, when it is guessed from seats.",
    "known_level_spread": "The same, when passengers are given.",
    "flight_load_spread": "How much flights differ, when guessed from seats.",
    "show_up_hours": "For a flight that leaves at each of these hours,",
    "show_up_median_min": "half have entered this long before.",
    "show_up_spread": "How much that differs among parties.",
    "show_up_shift_spread": "How much an hour's flights come early or late together.",
    "latest_show_up_min": "Nobody enters later before their flight.",
    "earliest_show_up_min": "Nobody enters earlier.",
    "party_size_shares": "Parties of 1, 2, 3 and so on.",
    "fast_track_share": "Parties that may use fast track.",
    "walking_speed_m_s": "The slowest and the fastest.",
    "hurry_min": "From this long before departure, nobody stops on the way.",
    "go_to_gate_min": "From then, everyone airside goes to the gate.",
    "gate_closes_min": "Whoever is not there by then misses the flight.",
    "online_checkin_share": "Parties that need no desk.",
    "call_forward_min": "Whoever's gate closes within this goes to the front of a queue.",
    "crowding": "Crowds slow walking, and queues spill out of their zones.",
    "first_off_min": "From on blocks to the first passenger.",
    "off_per_min": "How fast they get off.",
    "punctuality_min": "The spread of delays that the schedule does not give.",
    "min_connect_min": "The shortest connection that is sold.",
    "max_connect_min": "The longest.",
}
