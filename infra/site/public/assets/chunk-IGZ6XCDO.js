function s(p,e){let t=new Map;for(let o of p){let n=t.get(e(o));n?n.push(o):t.set(e(o),[o])}return t}export{s as a};
