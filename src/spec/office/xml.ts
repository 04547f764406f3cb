/// <reference path="./saxen.d.ts" />
import { Parser } from "saxen";

/** An element. Names have no prefix, except that an attribute which names a relationship keeps its `r:`. */
export interface Xml {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Xml[];
  text: string;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

export function parseXml(xml: string): Xml {
  const top: Xml = { name: "", attributes: {}, children: [], text: "" };
  const open = [top];
  const current = (): Xml => open.at(-1) ?? top;
  const parser = new Parser();
  parser.on("openTag", (name, attributes, decode) => {
    const element: Xml = { name: withoutPrefix(name), attributes: {}, children: [], text: "" };
    for (const [key, value] of Object.entries(attributes()))
      element.attributes[key.startsWith("r:") ? key : withoutPrefix(key)] = decode(value);
    current().children.push(element);
    open.push(element);
  });
  parser.on("closeTag", () => {
    // A list that has grown keeps spare room, which would double the memory of a large document.
    current().children = current().children.slice();
    open.pop();
  });
  parser.on("text", (text, decode) => (current().text += decode(text)));
  parser.on("cdata", (text) => (current().text += text));
  parser.parse(xml);
  const [root] = top.children;
  if (!root || open.length > 1) throw new Error("a part of it is cut short");
  return root;
}

/** Follows a path of names down from an element. */
export const child = (element: Xml | undefined, ...path: string[]): Xml | undefined =>
  path.reduce((parent, name) => parent?.children.find((found) => found.name === name), element);

/** The `val` attribute at the end of a path, which is how Office stores most settings. */
export const setting = (element: Xml | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val;

/** The elements of this name at any depth, without those inside one of them. */
export const findAll = (element: Xml | undefined, name: string): Xml[] =>
  element?.children.flatMap((found) => (found.name === name ? [found] : findAll(found, name))) ?? [];

/** Office keeps text in `t` elements. */
export const textIn = (element: Xml): string => findAll(element, "t").reduce((all, { text }) => all + text, "");

export const isTrue = (value: string | undefined): boolean => /^(1|true|on)$/.test(value ?? "");
