"""The kinds of place. Their numbers are compiled into the engine by `wayworks.common.compiled`."""

# The first six are also a passenger's actions.
CHECKIN, SECURITY, SHOP, REST, FOOD, TOILET, GATE, ENTRANCE, NOTHING = range(9)

AMENITIES = (SHOP, REST, FOOD, TOILET)
KIND_NAMES = ("check-in", "security", "shop", "rest", "food", "toilet", "gate", "entrance")
