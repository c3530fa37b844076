// A definition as plain JSON, reached by paths such as `classes[0].price`, which is how the API names a field.

export type Tree = Record<string, unknown>;

export function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null;
}

function steps(path: string): string[] {
  return path.split(/[.[\]]+/).filter(Boolean);
}

export function valueAt(tree: Tree, path: string): unknown {
  return steps(path).reduce<unknown>((node, step) => (isTree(node) ? node[step] : undefined), tree);
}

export function listAt(tree: Tree, path: string): unknown[] {
  const list = valueAt(tree, path);
  return Array.isArray(list) ? list : [];
}

/** A copy with `value` at `path`. */
export function withValue(tree: Tree, path: string, value: unknown): Tree {
  const put = (node: unknown, [step, ...rest]: string[]): unknown => {
    if (step === undefined) return value;
    if (Array.isArray(node)) return node.with(Number(step), put(node[Number(step)], rest));
    const object = isTree(node) ? node : {};
    return { ...object, [step]: put(object[step], rest) };
  };
  return put(tree, steps(path)) as Tree;
}

/** Each string, number and truth value in it, by its path. */
export function leaves(node: unknown, path = ""): [string, unknown][] {
  if (Array.isArray(node)) return node.flatMap((child, index) => leaves(child, `${path}[${index}]`));
  if (isTree(node)) return Object.entries(node).flatMap(([key, child]) => leaves(child, path ? `${path}.${key}` : key));
  return node === undefined || node === null ? [] : [[path, node]];
}

/** Whatever the order of their keys. What is null or empty is the same as what is left out. */
export function isSame(a: unknown, b: unknown): boolean {
  const own = new Map(leaves(a));
  const others = leaves(b);
  return own.size === others.length && others.every(([path, value]) => own.get(path) === value);
}
