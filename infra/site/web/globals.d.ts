/** The ISO 4217 currencies whose minor unit is not a hundredth. The bundler fills it in. */
declare const UNUSUAL_MINOR_DIGITS: Record<string, number>;

declare module "*.css";

/** A page's name, the paths of all its files, and a hash of their content. The bundler fills them in for its worker. */
declare const PAGE_NAME: string;
declare const PAGE_FILES: string[];
declare const PAGE_EDITION: string;
