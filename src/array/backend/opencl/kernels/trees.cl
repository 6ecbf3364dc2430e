// A work-item walks one row down one tree. A node is four numbers, as in `TreeNode`.
KERNEL find_leaves(global int *restrict out, global const TYPE *restrict rows, global const uint4 *restrict nodes, global const TYPE *restrict thresholds, global const uint *restrict roots, INDEX features, INDEX trees, INDEX count) {
    INDEX item = get_global_id(0);
    if (item >= count) return;
    global const TYPE *row = rows + item / trees * features;
    uint place, next = roots[item % trees];
    do {
        place = next;
        uint4 node = nodes[place];
        TYPE value = row[node.x], threshold = thresholds[place];
        uint outcome = (value <= threshold) + 2 * (value >= threshold);
        next = (node.y >> outcome) & 1 ? node.w : node.z;
    } while (next != place);
    out[item] = place;
}
