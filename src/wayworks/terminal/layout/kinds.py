"""The kinds of place. An amenity's number is also that of the action of going to one."""

QUEUE, BELT, SHOP, REST, FOOD, TOILET, GATE, ENTRANCE, NOTHING = range(9)

AMENITIES = (SHOP, REST, FOOD, TOILET)
KIND_NAMES = ("queue", "belt", "shop", "rest", "food", "toilet", "gate", "entrance")
