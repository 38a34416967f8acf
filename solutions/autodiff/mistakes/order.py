"""Known mistakes in the question `order`, model-written from general knowledge of such courses."""

from autodiff import topological_order

from autograder import mistake


def parents(tensor):
    return tensor.parents


@mistake(
    "topological_order", "Your search is recursive, and Python allows about 1,000 nested calls. Keep your own stack."
)
def order_is_recursive(root, parents_of=parents):
    order = {}

    def visit(node):
        if node not in order:
            for parent in parents_of(node):
                visit(parent)
            order[node] = None

    visit(root)
    return list(order)


@mistake("topological_order", "Your list starts with the root. Parents come first; backward will reverse it.")
def order_is_reversed(root, parents_of=parents):
    return topological_order(root, parents_of)[::-1]


@mistake("topological_order", "Your list leaves out the root, which belongs at its end.")
def order_omits_root(root, parents_of=parents):
    return topological_order(root, parents_of)[:-1]


@mistake("topological_order", "Your list leaves out the leaves. They need gradients too.")
def order_omits_leaves(root, parents_of=parents):
    return [node for node in topological_order(root, parents_of) if parents_of(node)]


@mistake(
    "topological_order",
    "You order nodes by their shortest distance from the root. A node that is also reached by a longer way then comes "
    "after one of its own children.",
)
def order_is_breadth_first(root, parents_of=parents):
    order, seen = [root], {root}
    for node in order:
        for parent in parents_of(node):
            if parent not in seen:
                seen.add(parent)
                order.append(parent)
    return order[::-1]


@mistake(
    "topological_order",
    "A parent that is waiting on your stack counts as done, so a child can be listed before it. Mark a node when you "
    "expand it, not when you push it along with its siblings.",
)
def order_marks_when_pushed(root, parents_of=parents):
    order, seen, stack = [], {root}, [root]
    while stack:
        if new := [parent for parent in dict.fromkeys(parents_of(stack[-1])) if parent not in seen]:
            seen.update(new)
            stack += new
        else:
            order.append(stack.pop())
    return order


@mistake("topological_order", "A node is listed once for every path to it. Remember which nodes you have expanded.")
def order_follows_every_path(root, parents_of=parents):
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += parents_of(order[-1])
    return order[::-1]


@mistake("topological_order", "The order is valid, but you search a list for nodes, in quadratic time. Use a set.")
def order_searches_a_list(root, parents_of=parents):
    order, seen, stack = [], [], [(root, False)]
    while stack:
        node, is_finished = stack.pop()
        if is_finished:
            order.append(node)
        elif node not in seen:
            seen.append(node)
            stack += [(node, True), *((parent, False) for parent in parents_of(node))]
    return order
