/** The ISO 4217 currencies whose minor unit is not a hundredth. The bundler fills it in. */
declare const UNUSUAL_MINOR_DIGITS: Record<string, number>;

declare module "*.css";

/** The paths of all the storefront's files, and a hash of their content. The bundler fills them in for the worker. */
declare const STOREFRONT_FILES: string[];
declare const STOREFRONT_EDITION: string;
