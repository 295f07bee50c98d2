import numpy as np

from artistspace.state.cache import Cache


def test_an_entry_is_made_again_when_a_damaged_array_is_used(tmp_path):
    made = []

    def compute():
        made.append(True)
        return {"sound": np.arange(64), "damaged": np.arange(64)}

    cache = Cache(tmp_path, "state")
    cache.get("key", compute)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1] + b"x")
    arrays = cache.get("key", compute)
    assert arrays["sound"].sum() == 2016 and len(made) == 1
    assert arrays["damaged"].sum() == 2016 and len(made) == 2
    assert cache.get("key", compute)["damaged"].sum() == 2016 and len(made) == 2
