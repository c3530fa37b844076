import{a,b}from"./chunk-I6F4EVXC.js";import"./chunk-E6YPQAUT.js";export{a as device,b as forgetLists};
