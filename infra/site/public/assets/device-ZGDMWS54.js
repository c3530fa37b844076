import{a,b}from"./chunk-UP7XSF72.js";import"./chunk-E6YPQAUT.js";export{a as device,b as forgetLists};
