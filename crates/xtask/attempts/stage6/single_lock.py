# expect: pass
# One lock around a dict and its sorted keys.
import bisect
import hashlib
import threading


def position(label):
    return int(hashlib.sha1(label.encode()).hexdigest(), 16)


class ConsistentHashRing:
    def __init__(self, virtual_nodes=100):
        if virtual_nodes < 1:
            raise ValueError(f"virtual_nodes must be at least 1, got {virtual_nodes}")
        self.virtual_nodes = virtual_nodes
        self.lock = threading.Lock()
        self.owners = {}
        self.keys = []

    def add_node(self, node):
        with self.lock:
            for i in range(self.virtual_nodes):
                self.owners[position(f"{node}#{i}")] = node
            self.keys = sorted(self.owners)

    def remove_node(self, node):
        with self.lock:
            self.owners = {value: owner for value, owner in self.owners.items() if owner != node}
            self.keys = sorted(self.owners)

    def get_node(self, key):
        with self.lock:
            if not self.keys:
                return None
            return self.owners[self.keys[bisect.bisect(self.keys, position(key)) % len(self.keys)]]
