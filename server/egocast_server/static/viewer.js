/*! Generated from client_sdk/web by `make web`. It includes:

preact

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.

lucide-preact

ISC License

Copyright (c) 2026 Lucide Icons and Contributors

Permission to use, copy, modify, and/or distribute this software for any
purpose with or without fee is hereby granted, provided that the above
copyright notice and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES
WITH REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF
MERCHANTABILITY AND FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR
ANY SPECIAL, DIRECT, INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES
WHATSOEVER RESULTING FROM LOSS OF USE, DATA OR PROFITS, WHETHER IN AN
ACTION OF CONTRACT, NEGLIGENCE OR OTHER TORTIOUS ACTION, ARISING OUT OF
OR IN CONNECTION WITH THE USE OR PERFORMANCE OF THIS SOFTWARE.

---

The following Lucide icons are derived from the Feather project:

airplay, alert-circle, alert-octagon, alert-triangle, aperture, arrow-down-circle, arrow-down-left, arrow-down-right, arrow-down, arrow-left-circle, arrow-left, arrow-right-circle, arrow-right, arrow-up-circle, arrow-up-left, arrow-up-right, arrow-up, at-sign, calendar, cast, check, chevron-down, chevron-left, chevron-right, chevron-up, chevrons-down, chevrons-left, chevrons-right, chevrons-up, circle, clipboard, clock, code, columns, command, compass, corner-down-left, corner-down-right, corner-left-down, corner-left-up, corner-right-down, corner-right-up, corner-up-left, corner-up-right, crosshair, database, divide-circle, divide-square, dollar-sign, download, external-link, feather, frown, hash, headphones, help-circle, info, italic, key, layout, life-buoy, link-2, link, loader, lock, log-in, log-out, maximize, meh, minimize, minimize-2, minus-circle, minus-square, minus, monitor, moon, more-horizontal, more-vertical, move, music, navigation-2, navigation, octagon, pause-circle, percent, plus-circle, plus-square, plus, power, radio, rss, search, server, share, shopping-bag, sidebar, smartphone, smile, square, table-2, tablet, target, terminal, trash-2, trash, triangle, tv, type, upload, x-circle, x-octagon, x-square, x, zoom-in, zoom-out

The MIT License (MIT) (for the icons listed above)

Copyright (c) 2013-present Cole Bemis

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.

@fontsource-variable/inter

Copyright 2020 The Inter Project Authors (https://github.com/rsms/inter)

This Font Software is licensed under the SIL Open Font License, Version 1.1.
This license is copied below, and is also available with a FAQ at:
https://scripts.sil.org/OFL


-----------------------------------------------------------
SIL OPEN FONT LICENSE Version 1.1 - 26 February 2007
-----------------------------------------------------------

PREAMBLE
The goals of the Open Font License (OFL) are to stimulate worldwide
development of collaborative font projects, to support the font creation
efforts of academic and linguistic communities, and to provide a free and
open framework in which fonts may be shared and improved in partnership
with others.

The OFL allows the licensed fonts to be used, studied, modified and
redistributed freely as long as they are not sold by themselves. The
fonts, including any derivative works, can be bundled, embedded, 
redistributed and/or sold with any software provided that any reserved
names are not used by derivative works. The fonts and derivatives,
however, cannot be released under any other type of license. The
requirement for fonts to remain under this license does not apply
to any document created using the fonts or their derivatives.

DEFINITIONS
"Font Software" refers to the set of files released by the Copyright
Holder(s) under this license and clearly marked as such. This may
include source files, build scripts and documentation.

"Reserved Font Name" refers to any names specified as such after the
copyright statement(s).

"Original Version" refers to the collection of Font Software components as
distributed by the Copyright Holder(s).

"Modified Version" refers to any derivative made by adding to, deleting,
or substituting -- in part or in whole -- any of the components of the
Original Version, by changing formats or by porting the Font Software to a
new environment.

"Author" refers to any designer, engineer, programmer, technical
writer or other person who contributed to the Font Software.

PERMISSION & CONDITIONS
Permission is hereby granted, free of charge, to any person obtaining
a copy of the Font Software, to use, study, copy, merge, embed, modify,
redistribute, and sell modified and unmodified copies of the Font
Software, subject to the following conditions:

1) Neither the Font Software nor any of its individual components,
in Original or Modified Versions, may be sold by itself.

2) Original or Modified Versions of the Font Software may be bundled,
redistributed and/or sold with any software, provided that each copy
contains the above copyright notice and this license. These can be
included either as stand-alone text files, human-readable headers or
in the appropriate machine-readable metadata fields within text or
binary files as long as those fields can be easily viewed by the user.

3) No Modified Version of the Font Software may use the Reserved Font
Name(s) unless explicit written permission is granted by the corresponding
Copyright Holder. This restriction only applies to the primary font name as
presented to the users.

4) The name(s) of the Copyright Holder(s) or the Author(s) of the Font
Software shall not be used to promote, endorse or advertise any
Modified Version, except to acknowledge the contribution(s) of the
Copyright Holder(s) and the Author(s) or with their explicit written
permission.

5) The Font Software, modified or unmodified, in part or in whole,
must be distributed entirely under this license, and must not be
distributed under any other license. The requirement for fonts to
remain under this license does not apply to any document created
using the Font Software.

TERMINATION
This license becomes null and void if any of the above conditions are
not met.

DISCLAIMER
THE FONT SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO ANY WARRANTIES OF
MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT
OF COPYRIGHT, PATENT, TRADEMARK, OR OTHER RIGHT. IN NO EVENT SHALL THE
COPYRIGHT HOLDER BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY,
INCLUDING ANY GENERAL, SPECIAL, INDIRECT, INCIDENTAL, OR CONSEQUENTIAL
DAMAGES, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING
FROM, OUT OF THE USE OR INABILITY TO USE THE FONT SOFTWARE OR FROM
OTHER DEALINGS IN THE FONT SOFTWARE.

three

The MIT License

Copyright © 2010-2026 three.js authors

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN
THE SOFTWARE.

@msgpack/msgpack

Copyright 2019 The MessagePack Community.

Permission to use, copy, modify, and/or distribute this software for any purpose with or without fee is hereby granted, provided that the above copyright notice and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT, INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF THIS SOFTWARE.

@noble/hashes

The MIT License (MIT)

Copyright (c) 2022 Paul Miller (https://paulmillr.com)

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the “Software”), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED “AS IS”, WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN
THE SOFTWARE.*/
var jv=Object.defineProperty;var Qv=(a,e)=>{for(var t in e)jv(a,t,{get:e[t],enumerable:!0})};var et,bg,eM,ti,Bf,Yl,Lg,Wl,Ag,zf,kf,Ig,kr=Symbol.for("pv"),Kl={},Zl=[],tM=/^m(i|n|o|s|text|space)$/,Gf=Array.isArray,Vf=Zl.slice,Pi=Object.assign;function Ri(a){a&&a.parentNode&&a.remove()}function Ls(a,e,t){var n,i,s,r={},o=arguments.length;for(s in e)s=="key"?n=e[s]:s=="ref"&&typeof a!="function"?i=e[s]:r[s]=e[s];return o>2&&(r.children=o>3?Vf.call(arguments,2):t),Br(a,r,n,i,null)}function Br(a,e,t,n,i){var s={type:a,props:e,key:t,ref:n,__k:null,__:null,__b:0,__e:null,__c:null,constructor:kr,__v:i||++bg,__i:-1,__u:0};return!i&&et.vnode&&et.vnode(s),s}function Ht(a){return a.children}function ql(a,e){this.props=a,this.context=e,this.__g=0}function Di(a,e){if(e!=null){for(var t;e<a.__k.length;e++)if((t=a.__k[e])&&t.__e)return t.__e;if(typeof a.type!="function"||a.props.__P)return null}return a.__&&Di(a.__,a.__i+1)}function Hf(a){(8&a.__g||(a.__g|=8,ti.push(a),Yl++))&&Bf==et.debounceRendering||((Bf=et.debounceRendering)||queueMicrotask)(wg)}function wg(){try{for(var a,e,t,n,i,s,r,o=1;ti.length;)if(et.__k&&et.__k(),ti.length>o&&ti.sort(Lg),a=ti.shift(),o=ti.length,a&&8&a.__g&&(i=a.__P)&&(n=(e=a.__v).__e,s=[],r=[],(t=Pi({constructor:kr},e)).__v=e.__v+1,et.vnode&&et.vnode(t),qf(i,t,e,a.__n,i.namespaceURI,32&e.__u?[n]:null,s,n||Di(e),32&e.__u,r),t.__v=e.__v,t.__.__k[t.__i]=t,Rg(s,t,r),e.__=e.__e=null,t.__e!=n))for(;(t=t.__)&&t.__c&&!t.props.__P;)t.__e=null,t.__k.some(function(l){return l&&(t.__e=l.__e)})}finally{(Yl=ti.length)&&(Bf||queueMicrotask)(wg)}}function Tg(a,e,t,n,i,s,r,o,l,u,c){var d,f,h,m,_,g,p,S=n.__k||Zl;for(Gf(e)||(e=[e]),l=nM(t,e,S,l,g=e.length),d=0;d<g;d++)(h=t.__k[d])!=null&&(f=~h.__i&&S[h.__i]||Kl,h.__i=d,p=qf(a,h,f,i,s,r,o,l,u,c),m=h.__e,(f.ref!=h.ref||8&f.__u)&&(f.ref&&Xf(f.ref,null,h,f),h.ref&&c.push(h.ref,h.__c||m,h)),_=_||m,!(4&h.__u)||h.__v&&l&&l==f.__e&&typeof h.type=="function"?typeof h.type=="function"&&p!==void 0?l=p:m&&(l=m.nextSibling):l=Cg(h,l,a,!f.__v),f.__&&(f.__=f.__e=null),h.__u&=-21);return t.__e=_,l}function nM(a,e,t,n,i){var s,r,o,l,u,c,d,f,h,m=t.length,_=m,g=0,p=0,S=a.__k=Array(i);for(s=0;s<i;s++)(r=e[s])!=null&&typeof r!="boolean"&&typeof r!="function"?(typeof r!="object"||r.constructor===String?r=S[s]=Br(null,r):Gf(r)?r=S[s]=Br(Ht,{children:r}):r.constructor===kr&&r.__b?r=S[s]=Br(r.type,r.props,r.key,r.ref,r.__v):S[s]=r,l=s+g,r.__=a,r.__b=a.__b+1,o=null,~(u=r.__i=aM(r,t,l,_))&&(_--,(o=t[u])&&(o.__u|=2)),o&&o.__v?(r.__u|=16,u==l-1?g--:u==l+1?g++:u!=l&&(u>l?g--:g++,p=1)):(~u||(i>m?g--:i<m&&g++),typeof r.type!="function"&&(r.__u|=4))):S[s]=null;if(p){for(c=[],d=[],s=0;s<i;s++)if((r=S[s])&&16&r.__u){for(g=0,f=c.length;g<f;)c[h=g+f>>1]<r.__i?g=h+1:f=h;c[g]=r.__i,d[s]=g+1}for(g=c.length;s--;)d[s]&&(d[s]==g?g--:S[s].__u|=4)}if(_)for(s=0;s<m;s++)!(o=t[s])||2&o.__u||(o.__e==n&&(n=Di(o)),Yf(o,o));return n}function Cg(a,e,t,n){var i,s,r,o,l;if(typeof a.type=="function"){if(a.props.__P)return e;if(i=a.__k)for(s=0;s<i.length;s++)(r=i[s])&&(r.__=a,e=Cg(r,e,t,!1));return e}for(e&&!e.parentNode&&(e=Di(a))&&!e.parentNode&&(e=null),o=a.__e,l=e;l&&l.nodeType==8;)l=l.nextSibling;for(o!=l&&(!n&&t.moveBefore&&o.parentNode?t.moveBefore(o,e):t.insertBefore(o,e||null)),e=o;(e=e&&e.nextSibling)&&e.nodeType==8&&!e.data.startsWith("$s"););return e}function Wf(a,e){return e=e||[],a!=null&&typeof a!="boolean"&&(Gf(a)?a.some(function(t){Wf(t,e)}):e.push(a)),e}function aM(a,e,t,n){var i,s=a.key,r=a.type,o=e[t],l=o&&!(2&o.__u);if(o===null&&s==null||l&&s==o.key&&r==o.type)return t;if(n>(l?1:0)){for(i=t-1;i>=0;i--)if((o=e[i])&&!(2&o.__u)&&s==o.key&&r==o.type)return i;for(i=t+1;i<e.length;i++)if((o=e[i])&&!(2&o.__u)&&s==o.key&&r==o.type)return i}return-1}function Mg(a,e,t){t==null&&(t=""),e[0]=="-"?a.setProperty(e,t):a[e]=t}function Vl(a,e,t,n,i){var s,r;if(e=="style")if(typeof t=="string")a.style.cssText=t;else{if(typeof n=="string"&&(a.style.cssText=n=""),n)for(e in n)t&&e in t||Mg(a.style,e);if(t)for(e in t)n&&t[e]===n[e]||Mg(a.style,e,t[e])}else if(e[0]=="o"&&e[1]=="n")typeof t!="function"&&(t=null),(a.__e||(a.__e={}))[e]=t,t&&typeof n=="function"||(r=kf[e]||(kf[e]=iM(e)),(a.__a||(a.__a={}))[e]=zf,s=e!=(e=e.replace(Ag,"$1")),(e=e.slice(2))[0]<"a"&&(e=e.toLowerCase()),t?a.addEventListener(e,r,s):a.removeEventListener(e,r,s));else{if(i=="http://www.w3.org/2000/svg")e=e.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(e!="width"&&e!="height"&&e!="href"&&e!="list"&&e!="form"&&e!="tabIndex"&&e!="download"&&e!="rowSpan"&&e!="colSpan"&&e!="role"&&e!="popover"&&e in a)try{return void(a[e]=t??"")}catch{}if(typeof t=="function")return;t==null||t===!1&&e[4]!="-"?a.removeAttribute(e):a.setAttribute(e,e=="popover"&&t==1?"":t)}}function iM(a){return function(e){var t=this.__e;if(t){if(t=t[a],e[Wl]==null)e[Wl]=zf++;else if(e[Wl]<this.__a[a])return;return t(et.event?et.event(e):e)}}}function qf(a,e,t,n,i,s,r,o,l,u){var c,d,f,h,m,_,g,p,S,I,b,w,L,x,M,F,C,N,U=e.type;if(e.constructor!==kr)return null;128&t.__u&&(l=32&t.__u,c=t.__c.__z)&&(e.__u|=l,d=s=[],c.nodeType==8?o=Xl(c,s):s.push(c),o=s[0]||o),(c=et.__b)&&c(e);e:if(typeof U=="function"){f=r.length;try{if(p=e.props,S=(c=U.prototype)&&c.render,I=(c=U.contextType)&&n[c.__c],b=c?I?I.props.value:c.__:n,(h=t.__c)?(e.__c=h,2&h.__g&&(h.__g|=1)):(S?e.__c=h=new U(p,b):(e.__c=h=new ql(p,b),h.constructor=U,h.render=rM),I&&I.sub(h),h.state||(h.state={}),h.__n=n,h.__g|=8,h.__h=[],h.__k=[]),S&&(h.__s||(h.__s=h.state),U.getDerivedStateFromProps&&(h.__s==h.state&&(h.__s=Pi({},h.__s)),Pi(h.__s,U.getDerivedStateFromProps(p,h.__s)))),m=h.props,_=h.state,h.__v=e,t.__c){if(p!==m&&S&&!U.getDerivedStateFromProps&&h.componentWillReceiveProps&&h.componentWillReceiveProps(p,b),e.__v==t.__v&&!(8&h.__g)||!(4&h.__g)&&h.shouldComponentUpdate&&h.shouldComponentUpdate(p,h.__s,b)===!1){e.__v!=t.__v&&(h.props=p,h.state=h.__s,h.__g&=-9),e.__e=t.__e,e.__k=t.__k,e.__k.some(function(D){D&&(D.__=e)}),Zl.push.apply(h.__h,h.__k),h.__k=[],h.__h.length&&r.push(h),o=Di(t);break e}h.componentWillUpdate&&h.componentWillUpdate(p,h.__s,b),S&&h.componentDidUpdate&&h.__h.push(function(){h.componentDidUpdate(m,_,g)})}else S&&!U.getDerivedStateFromProps&&h.componentWillMount&&h.componentWillMount(),S&&h.componentDidMount&&h.__h.push(h.componentDidMount);h.context=b,h.props=p,h.__P=a,h.__g&=-5,w=et.__r,L=S?1:25;do h.__g&=-9,w&&w(e),c=h.render(h.props,h.state=h.__s,h.context);while(8&h.__g&&--L);S&&(Zl.push.apply(h.__h,h.__k),h.__k=[]),h.state=h.__s,h.getChildContext&&(n=Pi({},n,h.getChildContext())),S&&t.__c&&h.getSnapshotBeforeUpdate&&(g=h.getSnapshotBeforeUpdate(m,_)),x=c&&c.type===Ht&&c.key==null?c.props.children:c,p.__P&&(c=o,i=(a=p.__P).namespaceURI,l=s=null,t.props&&t.props.__P!=a&&(t.__k.some(function(D){D&&Yf(D,D)}),t.__k=null),o=t.__k&&Di(t,0)),o=Tg(a,x,e,t,n,i,s,r,o,l,u),p.__P&&(e.__e=null,o=c),e.__u&=-161,d&&d.some(Ri),h.__h.length&&r.push(h),1&h.__g&&(h.__g&=-4)}catch(D){if(r.length=f,e.__v=null,l||s)if(D&&D.then){if(e.__u|=128|l,s){for(~(C=s.indexOf(o||void 0))||(C=s.length);(N=s[C-1])&&N.nodeType==8;)C--;for(;C<s.length;C++)if(N=s[C])if(s[C]=null,M){if(N==F)break}else{if(N.nodeType!=8)break;N.data.startsWith("$s")&&(F=Xl(M=N))}}if(!M){for(;o&&o.nodeType==8&&o.nextSibling;)o=o.nextSibling;M=o}(c=Xl(M=e.__c.__z||(e.__c.__z=M)))?(e.__e=M,o=c):e.__e=o,o=o&&o.nextSibling}else s&&s.some(Ri);else e.__e=t.__e;e.__k||(e.__k=t.__k||[]),e.__k.some(function(H){H&&(H.__=e)}),D&&D.then||Eg(e),(c=t.__c)&&c.__v!=e&&((e.__c=c).__v=e),et.__e(D,e,t)}}else o=e.__e=sM(t.__e,e,t,n,i,s,r,l,u,a);return(c=et.diffed)&&c(e),o}function Xl(a,e){if(a&&a.nodeType==8&&a.data.startsWith("$s"))for(var t=1;a=a.nextSibling;){if(a.nodeType==8){if(a.data.startsWith("$s"))t++;else if(a.data.startsWith("/$s")&&!--t)return a}e&&e.push(a)}}function Eg(a){a&&(a.__c&&(a.__c.__g|=4),a.__k&&a.__k.some(Eg))}function Rg(a,e,t){for(var n=0;n<t.length;)Xf(t[n++],t[n++],t[n++]);et.__c&&et.__c(e,a),a.some(function(i){try{a=i.__h,i.__h=[],a.some(function(s){s.call(i)})}catch(s){et.__e(s,i.__v)}})}function sM(a,e,t,n,i,s,r,o,l,u){var c,d,f,h,m,_,g,p,S=t.props||Kl,I=e.props,b=e.type;if(b=="svg"?i="http://www.w3.org/2000/svg":b=="math"?i="http://www.w3.org/1998/Math/MathML":i||(i="http://www.w3.org/1999/xhtml"),s){for(c=0;c<s.length;c++)if((m=s[c])&&(b?m.localName==b:m.nodeType==3)){a=m,s[c]=null;break}}if(!a){if(p=u.ownerDocument||document,!b)return p.createTextNode(I);a=p.createElementNS(i,b,I.is?I:u),o&&(et.__m&&et.__m(e,s),o=!1),s=null}if(b){if(u=b=="template"&&a.content||a,s=b=="textarea"&&I.defaultValue!=null?null:s&&Vf.call(u.childNodes),!o&&s)for(S={},c=0;c<a.attributes.length;c++)S[(m=a.attributes[c]).name]=m.value;for(c in S)m=S[c],c=="dangerouslySetInnerHTML"?f=m:c=="children"||c in I||c=="value"&&"defaultValue"in I||c=="checked"&&"defaultChecked"in I||Vl(a,c,null,m,i);for(c in I)m=I[c],c=="children"?h=m:c=="dangerouslySetInnerHTML"?d=m:c=="value"?_=m:c=="checked"?g=m:o&&typeof m!="function"||S[c]===m||Vl(a,c,m,S[c],i);d?(o||f&&(d.__html==f.__html||d.__html==a.innerHTML)||(a.innerHTML=d.__html),e.__k=[]):(f&&(a.textContent=""),(b=="foreignObject"||i=="http://www.w3.org/1998/Math/MathML"&&tM.test(b))&&(i="http://www.w3.org/1999/xhtml"),Tg(u,h,e,t,n,i,s,r,s?s[0]:t.__k&&Di(t,0),o,l),s&&s.some(Ri)),o&&b!="textarea"||(c="value",b=="progress"&&_==null?a.removeAttribute(c):_==null||_===a[c]&&(b!="progress"||_)||Vl(a,c,_,S[c],i),c="checked",g!=null&&g!=a[c]&&Vl(a,c,g,S[c],i))}else S===I||o&&a.data==I||(a.data=I);return a}function Xf(a,e,t,n){try{typeof a=="function"?e?e.__x=a(e)||1:n&&(n=n.__c||n.__e)&&(e=n.__x)&&(n.__x=null,typeof e=="function"?e():a(null)):a.current=e}catch(i){et.__e(i,t)}}function Yf(a,e,t){var n,i,s,r;if(et.unmount&&et.unmount(a),!(n=a.ref)||n.current&&n.current!=a.__e||Xf(n,null,e,a),n=a.__c){if(n.componentWillUnmount)try{n.componentWillUnmount()}catch(o){et.__e(o,e)}n.__P=n.__n=null}if(n=a.__k)for(r=0;r<n.length;r++)n[r]&&Yf(n[r],e,typeof a.type!="function"||t&&!a.props.__P);t||((n=a.__c)&&(n=n.__z)&&(i=Xl(n,s=[]))&&(n==a.__e&&s.some(Ri),Ri(i),Ri(n)),Ri(a.__e)),a.__e=a.__c=a.__=null}function rM(a,e,t){return this.constructor(a,t)}function As(a,e){var t,n,i,s;et.__&&et.__(a,e),e.nodeType==9&&(e=e.documentElement),n=(t=a&&32&a.__u)?null:e.__k,e.__k=Br(Ht,{children:[a]}),i=[],s=[],qf(e,e.__k,n||Kl,Kl,e.namespaceURI,n?null:e.firstChild?Vf.call(e.childNodes):null,i,n?n.__e:e.firstChild,t,s),Rg(i,e.__k,s),e.__k.props.children=null}function Pg(a){function e(t){var n,i;return this.getChildContext||(n=new Set,(i={})[e.__c]=this,this.getChildContext=function(){return i},this.shouldComponentUpdate=function(s){this.props.value!=s.value&&n.forEach(function(r){r.__g|=4,Hf(r)})},this.sub=function(s){n.add(s);var r=s.componentWillUnmount;s.componentWillUnmount=function(){n.delete(s),r&&r.call(s)}}),t.children}return e.__c="__cC"+Ig++,e.__=a,e.Provider=(e.Consumer=function(t,n){return t.children(n)}).contextType=e,e}et={__e:function(a,e,t,n){for(var i,s,r;e=e.__;)if((i=e.__c)&&(e=i.__v)&&!(1&i.__g)){i.__g|=4;try{if((r=(s=i.constructor)&&s.getDerivedStateFromError)&&i.setState(s.getDerivedStateFromError(a)),i.componentDidCatch&&(i.componentDidCatch(a,n||{}),r=1),r&&8&i.__g)return void(i.__g|=2)}catch(o){a=o}}throw Yl=0,a}},bg=0,eM=function(a){return a!=null&&a.constructor===kr},ql.prototype.setState=function(a,e){var t=this.__s;t&&t!=this.state||(t=this.__s=Pi({},this.state)),typeof a=="function"&&(a=a(Pi({},t),this.props)),a&&(Pi(t,a),this.__v&&(e&&this.__k.push(e),Hf(this)))},ql.prototype.forceUpdate=function(a){this.__v&&(this.__g|=4,a&&this.__h.push(a),Hf(this))},ql.prototype.render=Ht,ti=[],Yl=0,Lg=function(a,e){return a.__v.__b-e.__v.__b},Wl=Symbol(),Ag=/(PointerCapture)$|Capture$/i,zf=0,kf={},Ig=0;var fi={LEFT:0,MIDDLE:1,RIGHT:2,ROTATE:0,DOLLY:1,PAN:2},hi={ROTATE:0,PAN:1,DOLLY_PAN:2,DOLLY_ROTATE:3},Tx=0,Oh=1,Cx=2;var Po=1,Ex=2,dr=3,ma=0,pn=1,kn=2,Qi=0,fr=1,Nh=2,Uh=3,Bh=4,Rx=5;var es=100,Px=101,Dx=102,Fx=103,Ox=104,Nx=200,Ux=201,Bx=202,kx=203,kh=204,Hh=205,Hx=206,zx=207,Gx=208,Vx=209,Wx=210,qx=211,Xx=212,Yx=213,Kx=214,Du=0,Fu=1,Ou=2,qs=3,Nu=4,Uu=5,Bu=6,ku=7,sc=0,Zx=1,Jx=2,ga=0,zh=1,Gh=2,Vh=3,Wh=4,qh=5,Xh=6,Yh=7,Mh="attached",$x="detached",Kh=300,Ga=301,pi=302,Do=303,Fo=304,Qn=1e3,Fn=1001,Xs=1002,ft=1003,hr=1004;var Oo=1005;var zt=1006,rc=1007;var xa=1008;var Sn=1009,Zh=1010,Jh=1011,pr=1012,oc=1013,ta=1014,rn=1015,na=1016,lc=1017,uc=1018,ts=1020,$h=35902,jh=35899,Qh=1021,ep=1022,Hn=1023,ua=1026,_a=1027,cc=1028,dc=1029,mi=1030,fc=1031;var hc=1033,No=33776,Uo=33777,Bo=33778,ko=33779,pc=35840,mc=35841,gc=35842,xc=35843,_c=36196,Sc=37492,yc=37496,vc=37488,Mc=37489,Ho=37490,bc=37491,Lc=37808,Ac=37809,Ic=37810,wc=37811,Tc=37812,Cc=37813,Ec=37814,Rc=37815,Pc=37816,Dc=37817,Fc=37818,Oc=37819,Nc=37820,Uc=37821,Bc=36492,kc=36494,Hc=36495,zc=36283,Gc=36284,zo=36285,Vc=36286;var Wi=2300,qi=2301,Ru=2302,bh=2303,Lh=2400,Ah=2401,Ih=2402,jx=2500;var tp=0,Go=1,mr=2,Qx=3200;var Vo=0,e0=1,Va="",vt="srgb",dn="srgb-linear",to="linear",nt="srgb";var Pu=7680;var t0=519,n0=512,a0=513,i0=514,np=515,s0=516,r0=517,ap=518,ip=519,sp=35044;var rp="300 es",On=2e3,Ys=2001;function oM(a){for(let e=a.length-1;e>=0;--e)if(a[e]>=65535)return!0;return!1}var lM={Int8Array,Uint8Array,Uint8ClampedArray,Int16Array,Uint16Array,Int32Array,Uint32Array,Float32Array,Float64Array};typeof Float16Array<"u"&&(lM.Float16Array=Float16Array);function uM(a){return ArrayBuffer.isView(a)&&!(a instanceof DataView)}function Ks(a){return document.createElementNS("http://www.w3.org/1999/xhtml",a)}function o0(){let a=Ks("canvas");return a.style.display="block",a}var Dg={},Zs=null;function no(...a){let e="THREE."+a.shift();Zs?Zs("log",e,...a):console.log(e,...a)}function l0(a){let e=a[0];if(typeof e=="string"&&e.startsWith("TSL:")){let t=a[1];t&&t.isStackTrace?a[0]+=" "+t.getLocation():a[1]='Stack trace not available. Enable "THREE.Node.captureStackTrace" to capture stack traces.'}return a}function Se(...a){a=l0(a);let e="THREE."+a.shift();if(Zs)Zs("warn",e,...a);else{let t=a[0];t&&t.isStackTrace?console.warn(t.getError(e)):console.warn(e,...a)}}function Ee(...a){a=l0(a);let e="THREE."+a.shift();if(Zs)Zs("error",e,...a);else{let t=a[0];t&&t.isStackTrace?console.error(t.getError(e)):console.error(e,...a)}}function Nn(...a){let e=a.join(" ");e in Dg||(Dg[e]=!0,Se(...a))}function u0(a,e,t){return new Promise(function(n,i){function s(){switch(a.clientWaitSync(e,a.SYNC_FLUSH_COMMANDS_BIT,0)){case a.WAIT_FAILED:i();break;case a.TIMEOUT_EXPIRED:setTimeout(s,t);break;default:n()}}setTimeout(s,t)})}var c0={[Du]:Du,[Ou]:Bu,[Nu]:Nu,[qs]:Uu,[Fu]:Fu,[Bu]:Ou,[ku]:ku,[Uu]:qs},ea=class{addEventListener(e,t){this._listeners===void 0&&(this._listeners={});let n=this._listeners;n[e]===void 0&&(n[e]=[]),n[e].indexOf(t)===-1&&n[e].push(t)}hasEventListener(e,t){let n=this._listeners;return n===void 0?!1:n[e]!==void 0&&n[e].indexOf(t)!==-1}removeEventListener(e,t){let n=this._listeners;if(n===void 0)return;let i=n[e];if(i!==void 0){let s=i.indexOf(t);s!==-1&&i.splice(s,1)}}dispatchEvent(e){let t=this._listeners;if(t===void 0)return;let n=t[e.type];if(n!==void 0){e.target=this;let i=n.slice(0);for(let s=0,r=i.length;s<r;s++)i[s].call(this,e);e.target=null}}},tn=["00","01","02","03","04","05","06","07","08","09","0a","0b","0c","0d","0e","0f","10","11","12","13","14","15","16","17","18","19","1a","1b","1c","1d","1e","1f","20","21","22","23","24","25","26","27","28","29","2a","2b","2c","2d","2e","2f","30","31","32","33","34","35","36","37","38","39","3a","3b","3c","3d","3e","3f","40","41","42","43","44","45","46","47","48","49","4a","4b","4c","4d","4e","4f","50","51","52","53","54","55","56","57","58","59","5a","5b","5c","5d","5e","5f","60","61","62","63","64","65","66","67","68","69","6a","6b","6c","6d","6e","6f","70","71","72","73","74","75","76","77","78","79","7a","7b","7c","7d","7e","7f","80","81","82","83","84","85","86","87","88","89","8a","8b","8c","8d","8e","8f","90","91","92","93","94","95","96","97","98","99","9a","9b","9c","9d","9e","9f","a0","a1","a2","a3","a4","a5","a6","a7","a8","a9","aa","ab","ac","ad","ae","af","b0","b1","b2","b3","b4","b5","b6","b7","b8","b9","ba","bb","bc","bd","be","bf","c0","c1","c2","c3","c4","c5","c6","c7","c8","c9","ca","cb","cc","cd","ce","cf","d0","d1","d2","d3","d4","d5","d6","d7","d8","d9","da","db","dc","dd","de","df","e0","e1","e2","e3","e4","e5","e6","e7","e8","e9","ea","eb","ec","ed","ee","ef","f0","f1","f2","f3","f4","f5","f6","f7","f8","f9","fa","fb","fc","fd","fe","ff"],Fg=1234567,Qr=Math.PI/180,Xi=180/Math.PI;function Sa(){let a=Math.random()*4294967295|0,e=Math.random()*4294967295|0,t=Math.random()*4294967295|0,n=Math.random()*4294967295|0;return(tn[a&255]+tn[a>>8&255]+tn[a>>16&255]+tn[a>>24&255]+"-"+tn[e&255]+tn[e>>8&255]+"-"+tn[e>>16&15|64]+tn[e>>24&255]+"-"+tn[t&63|128]+tn[t>>8&255]+"-"+tn[t>>16&255]+tn[t>>24&255]+tn[n&255]+tn[n>>8&255]+tn[n>>16&255]+tn[n>>24&255]).toLowerCase()}function Ve(a,e,t){return Math.max(e,Math.min(t,a))}function op(a,e){return(a%e+e)%e}function cM(a,e,t,n,i){return n+(a-e)*(i-n)/(t-e)}function dM(a,e,t){return a!==e?(t-a)/(e-a):0}function eo(a,e,t){return(1-t)*a+t*e}function fM(a,e,t,n){return eo(a,e,1-Math.exp(-t*n))}function hM(a,e=1){return e-Math.abs(op(a,e*2)-e)}function pM(a,e,t){return a<=e?0:a>=t?1:(a=(a-e)/(t-e),a*a*(3-2*a))}function mM(a,e,t){return a<=e?0:a>=t?1:(a=(a-e)/(t-e),a*a*a*(a*(a*6-15)+10))}function gM(a,e){return a+Math.floor(Math.random()*(e-a+1))}function xM(a,e){return a+Math.random()*(e-a)}function _M(a){return a*(.5-Math.random())}function SM(a){a!==void 0&&(Fg=a);let e=Fg+=1831565813;return e=Math.imul(e^e>>>15,e|1),e^=e+Math.imul(e^e>>>7,e|61),((e^e>>>14)>>>0)/4294967296}function yM(a){return a*Qr}function vM(a){return a*Xi}function MM(a){return a>0&&Number.isInteger(a)&&2**Math.round(Math.log2(a))===a}function bM(a){return Math.pow(2,Math.ceil(Math.log2(a)))}function Wo(a){return Math.pow(2,Math.floor(Math.log2(a)))}function LM(a,e,t,n,i){let s=Math.cos,r=Math.sin,o=s(t/2),l=r(t/2),u=s((e+n)/2),c=r((e+n)/2),d=s((e-n)/2),f=r((e-n)/2),h=s((n-e)/2),m=r((n-e)/2);switch(i){case"XYX":a.set(o*c,l*d,l*f,o*u);break;case"YZY":a.set(l*f,o*c,l*d,o*u);break;case"ZXZ":a.set(l*d,l*f,o*c,o*u);break;case"XZX":a.set(o*c,l*m,l*h,o*u);break;case"YXY":a.set(l*h,o*c,l*m,o*u);break;case"ZYZ":a.set(l*m,l*h,o*c,o*u);break;default:Se("MathUtils: .setQuaternionFromProperEuler() encountered an unknown order: "+i)}}function Wc(a){switch(a.constructor){case Uint32Array:return 4294967295;case Uint16Array:return 65535;case Uint8Array:case Uint8ClampedArray:return 255;case Int32Array:return 2147483647;case Int16Array:return 32767;case Int8Array:return 127;default:return}}function lp(a,e){if(e.constructor===Float32Array||typeof Float16Array<"u"&&e.constructor===Float16Array)return a;let t=Wc(e);if(t===void 0)throw new Error("THREE.MathUtils: Invalid component type.");return Math.max(a/t,-1)}function up(a,e){if(e.constructor===Float32Array||typeof Float16Array<"u"&&e.constructor===Float16Array)return a;let t=Wc(e);if(t===void 0)throw new Error("THREE.MathUtils: Invalid component type.");return Math.round(a*t)}var Mt={DEG2RAD:Qr,RAD2DEG:Xi,generateUUID:Sa,clamp:Ve,euclideanModulo:op,mapLinear:cM,inverseLerp:dM,lerp:eo,damp:fM,pingpong:hM,smoothstep:pM,smootherstep:mM,randInt:gM,randFloat:xM,randFloatSpread:_M,seededRandom:SM,degToRad:yM,radToDeg:vM,isPowerOfTwo:MM,ceilPowerOfTwo:bM,floorPowerOfTwo:Wo,setQuaternionFromProperEuler:LM,normalize:up,denormalize:lp},_e=class{static{this.prototype.isVector2=!0}constructor(e=0,t=0){this.x=e,this.y=t}get width(){return this.x}set width(e){this.x=e}get height(){return this.y}set height(e){this.y=e}set(e,t){return this.x=e,this.y=t,this}setScalar(e){return this.x=e,this.y=e,this}setX(e){return this.x=e,this}setY(e){return this.y=e,this}setComponent(e,t){switch(e){case 0:this.x=t;break;case 1:this.y=t;break;default:throw new Error("THREE.Vector2: index is out of range: "+e)}return this}getComponent(e){switch(e){case 0:return this.x;case 1:return this.y;default:throw new Error("THREE.Vector2: index is out of range: "+e)}}clone(){return new this.constructor(this.x,this.y)}copy(e){return this.x=e.x,this.y=e.y,this}add(e){return this.x+=e.x,this.y+=e.y,this}addScalar(e){return this.x+=e,this.y+=e,this}addVectors(e,t){return this.x=e.x+t.x,this.y=e.y+t.y,this}addScaledVector(e,t){return this.x+=e.x*t,this.y+=e.y*t,this}sub(e){return this.x-=e.x,this.y-=e.y,this}subScalar(e){return this.x-=e,this.y-=e,this}subVectors(e,t){return this.x=e.x-t.x,this.y=e.y-t.y,this}multiply(e){return this.x*=e.x,this.y*=e.y,this}multiplyScalar(e){return this.x*=e,this.y*=e,this}divide(e){return this.x/=e.x,this.y/=e.y,this}divideScalar(e){return this.multiplyScalar(1/e)}applyMatrix3(e){let t=this.x,n=this.y,i=e.elements;return this.x=i[0]*t+i[3]*n+i[6],this.y=i[1]*t+i[4]*n+i[7],this}min(e){return this.x=Math.min(this.x,e.x),this.y=Math.min(this.y,e.y),this}max(e){return this.x=Math.max(this.x,e.x),this.y=Math.max(this.y,e.y),this}clamp(e,t){return this.x=Ve(this.x,e.x,t.x),this.y=Ve(this.y,e.y,t.y),this}clampScalar(e,t){return this.x=Ve(this.x,e,t),this.y=Ve(this.y,e,t),this}clampLength(e,t){let n=this.length();return this.divideScalar(n||1).multiplyScalar(Ve(n,e,t))}floor(){return this.x=Math.floor(this.x),this.y=Math.floor(this.y),this}ceil(){return this.x=Math.ceil(this.x),this.y=Math.ceil(this.y),this}round(){return this.x=Math.round(this.x),this.y=Math.round(this.y),this}roundToZero(){return this.x=Math.trunc(this.x),this.y=Math.trunc(this.y),this}negate(){return this.x=-this.x,this.y=-this.y,this}dot(e){return this.x*e.x+this.y*e.y}cross(e){return this.x*e.y-this.y*e.x}lengthSq(){return this.x*this.x+this.y*this.y}length(){return Math.sqrt(this.x*this.x+this.y*this.y)}manhattanLength(){return Math.abs(this.x)+Math.abs(this.y)}normalize(){return this.divideScalar(this.length()||1)}angle(){return Math.atan2(-this.y,-this.x)+Math.PI}angleTo(e){let t=Math.sqrt(this.lengthSq()*e.lengthSq());if(t===0)return Math.PI/2;let n=this.dot(e)/t;return Math.acos(Ve(n,-1,1))}distanceTo(e){return Math.sqrt(this.distanceToSquared(e))}distanceToSquared(e){let t=this.x-e.x,n=this.y-e.y;return t*t+n*n}manhattanDistanceTo(e){return Math.abs(this.x-e.x)+Math.abs(this.y-e.y)}setLength(e){return this.normalize().multiplyScalar(e)}lerp(e,t){return this.x+=(e.x-this.x)*t,this.y+=(e.y-this.y)*t,this}lerpVectors(e,t,n){return this.x=e.x+(t.x-e.x)*n,this.y=e.y+(t.y-e.y)*n,this}equals(e){return e.x===this.x&&e.y===this.y}fromArray(e,t=0){return this.x=e[t],this.y=e[t+1],this}toArray(e=[],t=0){return e[t]=this.x,e[t+1]=this.y,e}fromBufferAttribute(e,t){return this.x=e.getX(t),this.y=e.getY(t),this}rotateAround(e,t){let n=Math.cos(t),i=Math.sin(t),s=this.x-e.x,r=this.y-e.y;return this.x=s*n-r*i+e.x,this.y=s*i+r*n+e.y,this}random(){return this.x=Math.random(),this.y=Math.random(),this}*[Symbol.iterator](){yield this.x,yield this.y}},yt=class{constructor(e=0,t=0,n=0,i=1){this.isQuaternion=!0,this._x=e,this._y=t,this._z=n,this._w=i}static slerpFlat(e,t,n,i,s,r,o){let l=n[i+0],u=n[i+1],c=n[i+2],d=n[i+3],f=s[r+0],h=s[r+1],m=s[r+2],_=s[r+3];if(d!==_||l!==f||u!==h||c!==m){let g=l*f+u*h+c*m+d*_;g<0&&(f=-f,h=-h,m=-m,_=-_,g=-g);let p=1-o;if(g<.9995){let S=Math.acos(g),I=Math.sin(S);p=Math.sin(p*S)/I,o=Math.sin(o*S)/I,l=l*p+f*o,u=u*p+h*o,c=c*p+m*o,d=d*p+_*o}else{l=l*p+f*o,u=u*p+h*o,c=c*p+m*o,d=d*p+_*o;let S=1/Math.sqrt(l*l+u*u+c*c+d*d);l*=S,u*=S,c*=S,d*=S}}e[t]=l,e[t+1]=u,e[t+2]=c,e[t+3]=d}static multiplyQuaternionsFlat(e,t,n,i,s,r){let o=n[i],l=n[i+1],u=n[i+2],c=n[i+3],d=s[r],f=s[r+1],h=s[r+2],m=s[r+3];return e[t]=o*m+c*d+l*h-u*f,e[t+1]=l*m+c*f+u*d-o*h,e[t+2]=u*m+c*h+o*f-l*d,e[t+3]=c*m-o*d-l*f-u*h,e}get x(){return this._x}set x(e){this._x=e,this._onChangeCallback()}get y(){return this._y}set y(e){this._y=e,this._onChangeCallback()}get z(){return this._z}set z(e){this._z=e,this._onChangeCallback()}get w(){return this._w}set w(e){this._w=e,this._onChangeCallback()}set(e,t,n,i){return this._x=e,this._y=t,this._z=n,this._w=i,this._onChangeCallback(),this}clone(){return new this.constructor(this._x,this._y,this._z,this._w)}copy(e){return this._x=e.x,this._y=e.y,this._z=e.z,this._w=e.w,this._onChangeCallback(),this}setFromEuler(e,t=!0){let n=e._x,i=e._y,s=e._z,r=e._order,o=Math.cos,l=Math.sin,u=o(n/2),c=o(i/2),d=o(s/2),f=l(n/2),h=l(i/2),m=l(s/2);switch(r){case"XYZ":this._x=f*c*d+u*h*m,this._y=u*h*d-f*c*m,this._z=u*c*m+f*h*d,this._w=u*c*d-f*h*m;break;case"YXZ":this._x=f*c*d+u*h*m,this._y=u*h*d-f*c*m,this._z=u*c*m-f*h*d,this._w=u*c*d+f*h*m;break;case"ZXY":this._x=f*c*d-u*h*m,this._y=u*h*d+f*c*m,this._z=u*c*m+f*h*d,this._w=u*c*d-f*h*m;break;case"ZYX":this._x=f*c*d-u*h*m,this._y=u*h*d+f*c*m,this._z=u*c*m-f*h*d,this._w=u*c*d+f*h*m;break;case"YZX":this._x=f*c*d+u*h*m,this._y=u*h*d+f*c*m,this._z=u*c*m-f*h*d,this._w=u*c*d-f*h*m;break;case"XZY":this._x=f*c*d-u*h*m,this._y=u*h*d-f*c*m,this._z=u*c*m+f*h*d,this._w=u*c*d+f*h*m;break;default:Se("Quaternion: .setFromEuler() encountered an unknown order: "+r)}return t===!0&&this._onChangeCallback(),this}setFromAxisAngle(e,t){let n=t/2,i=Math.sin(n);return this._x=e.x*i,this._y=e.y*i,this._z=e.z*i,this._w=Math.cos(n),this._onChangeCallback(),this}setFromRotationMatrix(e){let t=e.elements,n=t[0],i=t[4],s=t[8],r=t[1],o=t[5],l=t[9],u=t[2],c=t[6],d=t[10],f=n+o+d;if(f>0){let h=.5/Math.sqrt(f+1);this._w=.25/h,this._x=(c-l)*h,this._y=(s-u)*h,this._z=(r-i)*h}else if(n>o&&n>d){let h=2*Math.sqrt(1+n-o-d);this._w=(c-l)/h,this._x=.25*h,this._y=(i+r)/h,this._z=(s+u)/h}else if(o>d){let h=2*Math.sqrt(1+o-n-d);this._w=(s-u)/h,this._x=(i+r)/h,this._y=.25*h,this._z=(l+c)/h}else{let h=2*Math.sqrt(1+d-n-o);this._w=(r-i)/h,this._x=(s+u)/h,this._y=(l+c)/h,this._z=.25*h}return this._onChangeCallback(),this}setFromUnitVectors(e,t){let n=e.dot(t)+1;return n<1e-8?(n=0,Math.abs(e.x)>Math.abs(e.z)?(this._x=-e.y,this._y=e.x,this._z=0,this._w=n):(this._x=0,this._y=-e.z,this._z=e.y,this._w=n)):(this._x=e.y*t.z-e.z*t.y,this._y=e.z*t.x-e.x*t.z,this._z=e.x*t.y-e.y*t.x,this._w=n),this.normalize()}angleTo(e){return 2*Math.acos(Math.abs(Ve(this.dot(e),-1,1)))}rotateTowards(e,t){let n=this.angleTo(e);if(n===0)return this;let i=Math.min(1,t/n);return this.slerp(e,i),this}identity(){return this.set(0,0,0,1)}invert(){return this.conjugate()}conjugate(){return this._x*=-1,this._y*=-1,this._z*=-1,this._onChangeCallback(),this}dot(e){return this._x*e._x+this._y*e._y+this._z*e._z+this._w*e._w}lengthSq(){return this._x*this._x+this._y*this._y+this._z*this._z+this._w*this._w}length(){return Math.sqrt(this._x*this._x+this._y*this._y+this._z*this._z+this._w*this._w)}normalize(){let e=this.length();return e===0?(this._x=0,this._y=0,this._z=0,this._w=1):(e=1/e,this._x=this._x*e,this._y=this._y*e,this._z=this._z*e,this._w=this._w*e),this._onChangeCallback(),this}multiply(e){return this.multiplyQuaternions(this,e)}premultiply(e){return this.multiplyQuaternions(e,this)}multiplyQuaternions(e,t){let n=e._x,i=e._y,s=e._z,r=e._w,o=t._x,l=t._y,u=t._z,c=t._w;return this._x=n*c+r*o+i*u-s*l,this._y=i*c+r*l+s*o-n*u,this._z=s*c+r*u+n*l-i*o,this._w=r*c-n*o-i*l-s*u,this._onChangeCallback(),this}slerp(e,t){let n=e._x,i=e._y,s=e._z,r=e._w,o=this.dot(e);o<0&&(n=-n,i=-i,s=-s,r=-r,o=-o);let l=1-t;if(o<.9995){let u=Math.acos(o),c=Math.sin(u);l=Math.sin(l*u)/c,t=Math.sin(t*u)/c,this._x=this._x*l+n*t,this._y=this._y*l+i*t,this._z=this._z*l+s*t,this._w=this._w*l+r*t,this._onChangeCallback()}else this._x=this._x*l+n*t,this._y=this._y*l+i*t,this._z=this._z*l+s*t,this._w=this._w*l+r*t,this.normalize();return this}slerpQuaternions(e,t,n){return this.copy(e).slerp(t,n)}random(){let e=2*Math.PI*Math.random(),t=2*Math.PI*Math.random(),n=Math.random(),i=Math.sqrt(1-n),s=Math.sqrt(n);return this.set(i*Math.sin(e),i*Math.cos(e),s*Math.sin(t),s*Math.cos(t))}equals(e){return e._x===this._x&&e._y===this._y&&e._z===this._z&&e._w===this._w}fromArray(e,t=0){return this._x=e[t],this._y=e[t+1],this._z=e[t+2],this._w=e[t+3],this._onChangeCallback(),this}toArray(e=[],t=0){return e[t]=this._x,e[t+1]=this._y,e[t+2]=this._z,e[t+3]=this._w,e}fromBufferAttribute(e,t){return this._x=e.getX(t),this._y=e.getY(t),this._z=e.getZ(t),this._w=e.getW(t),this._onChangeCallback(),this}toJSON(){return this.toArray()}_onChange(e){return this._onChangeCallback=e,this}_onChangeCallback(){}*[Symbol.iterator](){yield this._x,yield this._y,yield this._z,yield this._w}},T=class{static{this.prototype.isVector3=!0}constructor(e=0,t=0,n=0){this.x=e,this.y=t,this.z=n}set(e,t,n){return n===void 0&&(n=this.z),this.x=e,this.y=t,this.z=n,this}setScalar(e){return this.x=e,this.y=e,this.z=e,this}setX(e){return this.x=e,this}setY(e){return this.y=e,this}setZ(e){return this.z=e,this}setComponent(e,t){switch(e){case 0:this.x=t;break;case 1:this.y=t;break;case 2:this.z=t;break;default:throw new Error("THREE.Vector3: index is out of range: "+e)}return this}getComponent(e){switch(e){case 0:return this.x;case 1:return this.y;case 2:return this.z;default:throw new Error("THREE.Vector3: index is out of range: "+e)}}clone(){return new this.constructor(this.x,this.y,this.z)}copy(e){return this.x=e.x,this.y=e.y,this.z=e.z,this}add(e){return this.x+=e.x,this.y+=e.y,this.z+=e.z,this}addScalar(e){return this.x+=e,this.y+=e,this.z+=e,this}addVectors(e,t){return this.x=e.x+t.x,this.y=e.y+t.y,this.z=e.z+t.z,this}addScaledVector(e,t){return this.x+=e.x*t,this.y+=e.y*t,this.z+=e.z*t,this}sub(e){return this.x-=e.x,this.y-=e.y,this.z-=e.z,this}subScalar(e){return this.x-=e,this.y-=e,this.z-=e,this}subVectors(e,t){return this.x=e.x-t.x,this.y=e.y-t.y,this.z=e.z-t.z,this}multiply(e){return this.x*=e.x,this.y*=e.y,this.z*=e.z,this}multiplyScalar(e){return this.x*=e,this.y*=e,this.z*=e,this}multiplyVectors(e,t){return this.x=e.x*t.x,this.y=e.y*t.y,this.z=e.z*t.z,this}applyEuler(e){return this.applyQuaternion(Og.setFromEuler(e))}applyAxisAngle(e,t){return this.applyQuaternion(Og.setFromAxisAngle(e,t))}applyMatrix3(e){let t=this.x,n=this.y,i=this.z,s=e.elements;return this.x=s[0]*t+s[3]*n+s[6]*i,this.y=s[1]*t+s[4]*n+s[7]*i,this.z=s[2]*t+s[5]*n+s[8]*i,this}applyNormalMatrix(e){return this.applyMatrix3(e).normalize()}applyMatrix4(e){let t=this.x,n=this.y,i=this.z,s=e.elements,r=1/(s[3]*t+s[7]*n+s[11]*i+s[15]);return this.x=(s[0]*t+s[4]*n+s[8]*i+s[12])*r,this.y=(s[1]*t+s[5]*n+s[9]*i+s[13])*r,this.z=(s[2]*t+s[6]*n+s[10]*i+s[14])*r,this}applyQuaternion(e){let t=this.x,n=this.y,i=this.z,s=e.x,r=e.y,o=e.z,l=e.w,u=2*(r*i-o*n),c=2*(o*t-s*i),d=2*(s*n-r*t);return this.x=t+l*u+r*d-o*c,this.y=n+l*c+o*u-s*d,this.z=i+l*d+s*c-r*u,this}project(e){return this.applyMatrix4(e.matrixWorldInverse).applyMatrix4(e.projectionMatrix)}unproject(e){return this.applyMatrix4(e.projectionMatrixInverse).applyMatrix4(e.matrixWorld)}transformDirection(e){let t=this.x,n=this.y,i=this.z,s=e.elements;return this.x=s[0]*t+s[4]*n+s[8]*i,this.y=s[1]*t+s[5]*n+s[9]*i,this.z=s[2]*t+s[6]*n+s[10]*i,this.normalize()}divide(e){return this.x/=e.x,this.y/=e.y,this.z/=e.z,this}divideScalar(e){return this.multiplyScalar(1/e)}min(e){return this.x=Math.min(this.x,e.x),this.y=Math.min(this.y,e.y),this.z=Math.min(this.z,e.z),this}max(e){return this.x=Math.max(this.x,e.x),this.y=Math.max(this.y,e.y),this.z=Math.max(this.z,e.z),this}clamp(e,t){return this.x=Ve(this.x,e.x,t.x),this.y=Ve(this.y,e.y,t.y),this.z=Ve(this.z,e.z,t.z),this}clampScalar(e,t){return this.x=Ve(this.x,e,t),this.y=Ve(this.y,e,t),this.z=Ve(this.z,e,t),this}clampLength(e,t){let n=this.length();return this.divideScalar(n||1).multiplyScalar(Ve(n,e,t))}floor(){return this.x=Math.floor(this.x),this.y=Math.floor(this.y),this.z=Math.floor(this.z),this}ceil(){return this.x=Math.ceil(this.x),this.y=Math.ceil(this.y),this.z=Math.ceil(this.z),this}round(){return this.x=Math.round(this.x),this.y=Math.round(this.y),this.z=Math.round(this.z),this}roundToZero(){return this.x=Math.trunc(this.x),this.y=Math.trunc(this.y),this.z=Math.trunc(this.z),this}negate(){return this.x=-this.x,this.y=-this.y,this.z=-this.z,this}dot(e){return this.x*e.x+this.y*e.y+this.z*e.z}lengthSq(){return this.x*this.x+this.y*this.y+this.z*this.z}length(){return Math.sqrt(this.x*this.x+this.y*this.y+this.z*this.z)}manhattanLength(){return Math.abs(this.x)+Math.abs(this.y)+Math.abs(this.z)}normalize(){return this.divideScalar(this.length()||1)}setLength(e){return this.normalize().multiplyScalar(e)}lerp(e,t){return this.x+=(e.x-this.x)*t,this.y+=(e.y-this.y)*t,this.z+=(e.z-this.z)*t,this}lerpVectors(e,t,n){return this.x=e.x+(t.x-e.x)*n,this.y=e.y+(t.y-e.y)*n,this.z=e.z+(t.z-e.z)*n,this}cross(e){return this.crossVectors(this,e)}crossVectors(e,t){let n=e.x,i=e.y,s=e.z,r=t.x,o=t.y,l=t.z;return this.x=i*l-s*o,this.y=s*r-n*l,this.z=n*o-i*r,this}projectOnVector(e){let t=e.lengthSq();if(t===0)return this.set(0,0,0);let n=e.dot(this)/t;return this.copy(e).multiplyScalar(n)}projectOnPlane(e){return Kf.copy(this).projectOnVector(e),this.sub(Kf)}reflect(e){return this.sub(Kf.copy(e).multiplyScalar(2*this.dot(e)))}angleTo(e){let t=Math.sqrt(this.lengthSq()*e.lengthSq());if(t===0)return Math.PI/2;let n=this.dot(e)/t;return Math.acos(Ve(n,-1,1))}distanceTo(e){return Math.sqrt(this.distanceToSquared(e))}distanceToSquared(e){let t=this.x-e.x,n=this.y-e.y,i=this.z-e.z;return t*t+n*n+i*i}manhattanDistanceTo(e){return Math.abs(this.x-e.x)+Math.abs(this.y-e.y)+Math.abs(this.z-e.z)}setFromSpherical(e){return this.setFromSphericalCoords(e.radius,e.phi,e.theta)}setFromSphericalCoords(e,t,n){let i=Math.sin(t)*e;return this.x=i*Math.sin(n),this.y=Math.cos(t)*e,this.z=i*Math.cos(n),this}setFromCylindrical(e){return this.setFromCylindricalCoords(e.radius,e.theta,e.y)}setFromCylindricalCoords(e,t,n){return this.x=e*Math.sin(t),this.y=n,this.z=e*Math.cos(t),this}setFromMatrixPosition(e){let t=e.elements;return this.x=t[12],this.y=t[13],this.z=t[14],this}setFromMatrixScale(e){let t=this.setFromMatrixColumn(e,0).length(),n=this.setFromMatrixColumn(e,1).length(),i=this.setFromMatrixColumn(e,2).length();return this.x=t,this.y=n,this.z=i,this}setFromMatrixColumn(e,t){return this.fromArray(e.elements,t*4)}setFromMatrix3Column(e,t){return this.fromArray(e.elements,t*3)}setFromEuler(e){return this.x=e._x,this.y=e._y,this.z=e._z,this}setFromColor(e){return this.x=e.r,this.y=e.g,this.z=e.b,this}equals(e){return e.x===this.x&&e.y===this.y&&e.z===this.z}fromArray(e,t=0){return this.x=e[t],this.y=e[t+1],this.z=e[t+2],this}toArray(e=[],t=0){return e[t]=this.x,e[t+1]=this.y,e[t+2]=this.z,e}fromBufferAttribute(e,t){return this.x=e.getX(t),this.y=e.getY(t),this.z=e.getZ(t),this}random(){return this.x=Math.random(),this.y=Math.random(),this.z=Math.random(),this}randomDirection(){let e=Math.random()*Math.PI*2,t=Math.random()*2-1,n=Math.sqrt(1-t*t);return this.x=n*Math.cos(e),this.y=t,this.z=n*Math.sin(e),this}*[Symbol.iterator](){yield this.x,yield this.y,yield this.z}},Kf=new T,Og=new yt,Ne=class{static{this.prototype.isMatrix3=!0}constructor(e,t,n,i,s,r,o,l,u){this.elements=[1,0,0,0,1,0,0,0,1],e!==void 0&&this.set(e,t,n,i,s,r,o,l,u)}set(e,t,n,i,s,r,o,l,u){let c=this.elements;return c[0]=e,c[1]=i,c[2]=o,c[3]=t,c[4]=s,c[5]=l,c[6]=n,c[7]=r,c[8]=u,this}identity(){return this.set(1,0,0,0,1,0,0,0,1),this}copy(e){let t=this.elements,n=e.elements;return t[0]=n[0],t[1]=n[1],t[2]=n[2],t[3]=n[3],t[4]=n[4],t[5]=n[5],t[6]=n[6],t[7]=n[7],t[8]=n[8],this}extractBasis(e,t,n){return e.setFromMatrix3Column(this,0),t.setFromMatrix3Column(this,1),n.setFromMatrix3Column(this,2),this}setFromMatrix4(e){let t=e.elements;return this.set(t[0],t[4],t[8],t[1],t[5],t[9],t[2],t[6],t[10]),this}multiply(e){return this.multiplyMatrices(this,e)}premultiply(e){return this.multiplyMatrices(e,this)}multiplyMatrices(e,t){let n=e.elements,i=t.elements,s=this.elements,r=n[0],o=n[3],l=n[6],u=n[1],c=n[4],d=n[7],f=n[2],h=n[5],m=n[8],_=i[0],g=i[3],p=i[6],S=i[1],I=i[4],b=i[7],w=i[2],L=i[5],x=i[8];return s[0]=r*_+o*S+l*w,s[3]=r*g+o*I+l*L,s[6]=r*p+o*b+l*x,s[1]=u*_+c*S+d*w,s[4]=u*g+c*I+d*L,s[7]=u*p+c*b+d*x,s[2]=f*_+h*S+m*w,s[5]=f*g+h*I+m*L,s[8]=f*p+h*b+m*x,this}multiplyScalar(e){let t=this.elements;return t[0]*=e,t[3]*=e,t[6]*=e,t[1]*=e,t[4]*=e,t[7]*=e,t[2]*=e,t[5]*=e,t[8]*=e,this}determinant(){let e=this.elements,t=e[0],n=e[1],i=e[2],s=e[3],r=e[4],o=e[5],l=e[6],u=e[7],c=e[8];return t*r*c-t*o*u-n*s*c+n*o*l+i*s*u-i*r*l}invert(){let e=this.elements,t=e[0],n=e[1],i=e[2],s=e[3],r=e[4],o=e[5],l=e[6],u=e[7],c=e[8],d=c*r-o*u,f=o*l-c*s,h=u*s-r*l,m=t*d+n*f+i*h;if(m===0)return this.set(0,0,0,0,0,0,0,0,0);let _=1/m;return e[0]=d*_,e[1]=(i*u-c*n)*_,e[2]=(o*n-i*r)*_,e[3]=f*_,e[4]=(c*t-i*l)*_,e[5]=(i*s-o*t)*_,e[6]=h*_,e[7]=(n*l-u*t)*_,e[8]=(r*t-n*s)*_,this}transpose(){let e,t=this.elements;return e=t[1],t[1]=t[3],t[3]=e,e=t[2],t[2]=t[6],t[6]=e,e=t[5],t[5]=t[7],t[7]=e,this}getNormalMatrix(e){return this.setFromMatrix4(e).invert().transpose()}transposeIntoArray(e){let t=this.elements;return e[0]=t[0],e[1]=t[3],e[2]=t[6],e[3]=t[1],e[4]=t[4],e[5]=t[7],e[6]=t[2],e[7]=t[5],e[8]=t[8],this}setUvTransform(e,t,n,i,s,r,o){let l=Math.cos(s),u=Math.sin(s);return this.set(n*l,n*u,-n*(l*r+u*o)+r+e,-i*u,i*l,-i*(-u*r+l*o)+o+t,0,0,1),this}scale(e,t){return Nn("Matrix3: .scale() is deprecated. Use .makeScale() instead."),this.premultiply(Zf.makeScale(e,t)),this}rotate(e){return Nn("Matrix3: .rotate() is deprecated. Use .makeRotation() instead."),this.premultiply(Zf.makeRotation(-e)),this}translate(e,t){return Nn("Matrix3: .translate() is deprecated. Use .makeTranslation() instead."),this.premultiply(Zf.makeTranslation(e,t)),this}makeTranslation(e,t){return e.isVector2?this.set(1,0,e.x,0,1,e.y,0,0,1):this.set(1,0,e,0,1,t,0,0,1),this}makeRotation(e){let t=Math.cos(e),n=Math.sin(e);return this.set(t,-n,0,n,t,0,0,0,1),this}makeScale(e,t){return this.set(e,0,0,0,t,0,0,0,1),this}equals(e){let t=this.elements,n=e.elements;for(let i=0;i<9;i++)if(t[i]!==n[i])return!1;return!0}fromArray(e,t=0){for(let n=0;n<9;n++)this.elements[n]=e[n+t];return this}toArray(e=[],t=0){let n=this.elements;return e[t]=n[0],e[t+1]=n[1],e[t+2]=n[2],e[t+3]=n[3],e[t+4]=n[4],e[t+5]=n[5],e[t+6]=n[6],e[t+7]=n[7],e[t+8]=n[8],e}clone(){return new this.constructor().fromArray(this.elements)}},Zf=new Ne,Ng=new Ne().set(.4123908,.3575843,.1804808,.212639,.7151687,.0721923,.0193308,.1191948,.9505322),Ug=new Ne().set(3.2409699,-1.5373832,-.4986108,-.9692436,1.8759675,.0415551,.0556301,-.203977,1.0569715);function AM(){let a={enabled:!0,workingColorSpace:dn,spaces:{},convert:function(i,s,r){return this.enabled===!1||s===r||!s||!r||(this.spaces[s].transfer===nt&&(i.r=Ra(i.r),i.g=Ra(i.g),i.b=Ra(i.b)),this.spaces[s].primaries!==this.spaces[r].primaries&&(i.applyMatrix3(this.spaces[s].toXYZ),i.applyMatrix3(this.spaces[r].fromXYZ)),this.spaces[r].transfer===nt&&(i.r=Ws(i.r),i.g=Ws(i.g),i.b=Ws(i.b))),i},workingToColorSpace:function(i,s){return this.convert(i,this.workingColorSpace,s)},colorSpaceToWorking:function(i,s){return this.convert(i,s,this.workingColorSpace)},getPrimaries:function(i){return this.spaces[i].primaries},getTransfer:function(i){return i===Va?to:this.spaces[i].transfer},getToneMappingMode:function(i){return this.spaces[i].outputColorSpaceConfig.toneMappingMode||"standard"},getLuminanceCoefficients:function(i,s=this.workingColorSpace){return i.fromArray(this.spaces[s].luminanceCoefficients)},define:function(i){Object.assign(this.spaces,i)},_getMatrix:function(i,s,r){return i.copy(this.spaces[r].fromXYZ).multiply(this.spaces[s].toXYZ)},_getDrawingBufferColorSpace:function(i){return this.spaces[i].outputColorSpaceConfig.drawingBufferColorSpace},_getUnpackColorSpace:function(i=this.workingColorSpace){return this.spaces[i].workingColorSpaceConfig.unpackColorSpace}},e=[.64,.33,.3,.6,.15,.06],t=[.2126,.7152,.0722],n=[.3127,.329];return a.define({[dn]:{primaries:e,whitePoint:n,transfer:to,toXYZ:Ng,fromXYZ:Ug,luminanceCoefficients:t,workingColorSpaceConfig:{unpackColorSpace:vt},outputColorSpaceConfig:{drawingBufferColorSpace:vt}},[vt]:{primaries:e,whitePoint:n,transfer:nt,toXYZ:Ng,fromXYZ:Ug,luminanceCoefficients:t,outputColorSpaceConfig:{drawingBufferColorSpace:vt}}}),a}var qe=AM();function Ra(a){return a<.04045?a*.0773993808:Math.pow(a*.9478672986+.0521327014,2.4)}function Ws(a){return a<.0031308?a*12.92:1.055*Math.pow(a,.41666)-.055}var Is,Hu=class{static getDataURL(e,t="image/png"){if(/^data:/i.test(e.src)||typeof HTMLCanvasElement>"u")return e.src;let n;if(e instanceof HTMLCanvasElement)n=e;else{Is===void 0&&(Is=Ks("canvas")),Is.width=e.width,Is.height=e.height;let i=Is.getContext("2d");e instanceof ImageData?i.putImageData(e,0,0):i.drawImage(e,0,0,e.width,e.height),n=Is}return n.toDataURL(t)}static sRGBToLinear(e){if(typeof HTMLImageElement<"u"&&e instanceof HTMLImageElement||typeof HTMLCanvasElement<"u"&&e instanceof HTMLCanvasElement||typeof ImageBitmap<"u"&&e instanceof ImageBitmap){let t=Ks("canvas");t.width=e.width,t.height=e.height;let n=t.getContext("2d");n.drawImage(e,0,0,e.width,e.height);let i=n.getImageData(0,0,e.width,e.height),s=i.data;for(let r=0;r<s.length;r++)s[r]=Ra(s[r]/255)*255;return n.putImageData(i,0,0),t}else if(e.data){let t=e.data.slice(0);for(let n=0;n<t.length;n++)t instanceof Uint8Array||t instanceof Uint8ClampedArray?t[n]=Math.floor(Ra(t[n]/255)*255):t[n]=Ra(t[n]);return{data:t,width:e.width,height:e.height}}else return Se("ImageUtils.sRGBToLinear(): Unsupported image type. No color space conversion applied."),e}},IM=0,Js=class{constructor(e=null){this.isTextureSource=!0,Object.defineProperty(this,"id",{value:IM++}),this.uuid=Sa(),this.data=e,this.dataReady=!0,this.version=0}getSize(e){let t=this.data;return typeof HTMLVideoElement<"u"&&t instanceof HTMLVideoElement?e.set(t.videoWidth,t.videoHeight,0):typeof VideoFrame<"u"&&t instanceof VideoFrame?e.set(t.displayWidth,t.displayHeight,0):t!==null?e.set(t.width||0,t.height||0,t.depth||0):e.set(0,0,0),e}set needsUpdate(e){e===!0&&this.version++}toJSON(e){let t=e===void 0||typeof e=="string";if(!t&&e.images[this.uuid]!==void 0)return e.images[this.uuid];let n={uuid:this.uuid,url:""},i=this.data;if(i!==null){let s;if(Array.isArray(i)){s=[];for(let r=0,o=i.length;r<o;r++)i[r].isDataTexture?s.push(Jf(i[r].image)):s.push(Jf(i[r]))}else s=Jf(i);n.url=s}return t||(e.images[this.uuid]=n),n}};function Jf(a){return typeof HTMLImageElement<"u"&&a instanceof HTMLImageElement||typeof HTMLCanvasElement<"u"&&a instanceof HTMLCanvasElement||typeof ImageBitmap<"u"&&a instanceof ImageBitmap?Hu.getDataURL(a):a.data?{data:Array.from(a.data),width:a.width,height:a.height,type:a.data.constructor.name}:(Se("Texture: Unable to serialize Texture."),{})}var wM=0,$f=new T,Tt=class a extends ea{constructor(e=a.DEFAULT_IMAGE,t=a.DEFAULT_MAPPING,n=Fn,i=Fn,s=zt,r=xa,o=Hn,l=Sn,u=a.DEFAULT_ANISOTROPY,c=Va){super(),this.isTexture=!0,Object.defineProperty(this,"id",{value:wM++}),this.uuid=Sa(),this.name="",this.source=new Js(e),this.mipmaps=[],this.mapping=t,this.channel=0,this.wrapS=n,this.wrapT=i,this.magFilter=s,this.minFilter=r,this.anisotropy=u,this.format=o,this.internalFormat=null,this.type=l,this.offset=new _e(0,0),this.repeat=new _e(1,1),this.center=new _e(0,0),this.rotation=0,this.matrixAutoUpdate=!0,this.matrix=new Ne,this.generateMipmaps=!0,this.mipmapsAutoUpdate=!0,this.premultiplyAlpha=!1,this.flipY=!0,this.unpackAlignment=4,this.colorSpace=c,this.userData={},this.updateRanges=[],this.version=0,this.onUpdate=null,this.renderTarget=null,this.isRenderTargetTexture=!1,this.isArrayTexture=!!(e&&e.depth&&e.depth>1),this.pmremVersion=0,this.isPMREMTexture=!1,this.normalized=!1}get width(){return this.source.getSize($f).x}get height(){return this.source.getSize($f).y}get depth(){return this.source.getSize($f).z}get image(){return this.source.data}set image(e){this.source.data=e}updateMatrix(){this.matrix.setUvTransform(this.offset.x,this.offset.y,this.repeat.x,this.repeat.y,this.rotation,this.center.x,this.center.y)}addUpdateRange(e,t){this.updateRanges.push({start:e,count:t})}clearUpdateRanges(){this.updateRanges.length=0}clone(){return new this.constructor().copy(this)}copy(e){return this.name=e.name,this.source=e.source,this.mipmaps=e.mipmaps.slice(0),this.mapping=e.mapping,this.channel=e.channel,this.wrapS=e.wrapS,this.wrapT=e.wrapT,this.magFilter=e.magFilter,this.minFilter=e.minFilter,this.anisotropy=e.anisotropy,this.format=e.format,this.internalFormat=e.internalFormat,this.type=e.type,this.normalized=e.normalized,this.offset.copy(e.offset),this.repeat.copy(e.repeat),this.center.copy(e.center),this.rotation=e.rotation,this.matrixAutoUpdate=e.matrixAutoUpdate,this.matrix.copy(e.matrix),this.generateMipmaps=e.generateMipmaps,this.mipmapsAutoUpdate=e.mipmapsAutoUpdate,this.premultiplyAlpha=e.premultiplyAlpha,this.flipY=e.flipY,this.unpackAlignment=e.unpackAlignment,this.colorSpace=e.colorSpace,this.renderTarget=e.renderTarget,this.isRenderTargetTexture=e.isRenderTargetTexture,this.isPMREMTexture=e.isPMREMTexture,this.isArrayTexture=e.isArrayTexture,this.userData=JSON.parse(JSON.stringify(e.userData)),this.needsUpdate=!0,this}setValues(e){for(let t in e){let n=e[t];if(n===void 0){Se(`Texture.setValues(): parameter '${t}' has value of undefined.`);continue}let i=this[t];if(i===void 0){Se(`Texture.setValues(): property '${t}' does not exist.`);continue}i&&n&&i.isVector2&&n.isVector2||i&&n&&i.isVector3&&n.isVector3||i&&n&&i.isMatrix3&&n.isMatrix3?i.copy(n):this[t]=n}}toJSON(e){let t=e===void 0||typeof e=="string";if(!t&&e.textures[this.uuid]!==void 0)return e.textures[this.uuid];let n={metadata:{version:4.7,type:"Texture",generator:"Texture.toJSON"},uuid:this.uuid,name:this.name,image:this.source.toJSON(e).uuid,mapping:this.mapping,channel:this.channel,repeat:[this.repeat.x,this.repeat.y],offset:[this.offset.x,this.offset.y],center:[this.center.x,this.center.y],rotation:this.rotation,wrap:[this.wrapS,this.wrapT],format:this.format,internalFormat:this.internalFormat,type:this.type,normalized:this.normalized,colorSpace:this.colorSpace,minFilter:this.minFilter,magFilter:this.magFilter,anisotropy:this.anisotropy,flipY:this.flipY,generateMipmaps:this.generateMipmaps,mipmapsAutoUpdate:this.mipmapsAutoUpdate,premultiplyAlpha:this.premultiplyAlpha,unpackAlignment:this.unpackAlignment};return Object.keys(this.userData).length>0&&(n.userData=this.userData),t||(e.textures[this.uuid]=n),n}dispose(){this.dispatchEvent({type:"dispose"})}transformUv(e){if(this.mapping!==Kh)return e;if(e.applyMatrix3(this.matrix),e.x<0||e.x>1)switch(this.wrapS){case Qn:e.x=e.x-Math.floor(e.x);break;case Fn:e.x=e.x<0?0:1;break;case Xs:Math.abs(Math.floor(e.x)%2)===1?e.x=Math.ceil(e.x)-e.x:e.x=e.x-Math.floor(e.x);break}if(e.y<0||e.y>1)switch(this.wrapT){case Qn:e.y=e.y-Math.floor(e.y);break;case Fn:e.y=e.y<0?0:1;break;case Xs:Math.abs(Math.floor(e.y)%2)===1?e.y=Math.ceil(e.y)-e.y:e.y=e.y-Math.floor(e.y);break}return this.flipY&&(e.y=1-e.y),e}set needsUpdate(e){e===!0&&(this.version++,this.source.needsUpdate=!0)}set needsPMREMUpdate(e){e===!0&&this.pmremVersion++}};Tt.DEFAULT_IMAGE=null;Tt.DEFAULT_MAPPING=Kh;Tt.DEFAULT_ANISOTROPY=1;var je=class{static{this.prototype.isVector4=!0}constructor(e=0,t=0,n=0,i=1){this.x=e,this.y=t,this.z=n,this.w=i}get width(){return this.z}set width(e){this.z=e}get height(){return this.w}set height(e){this.w=e}set(e,t,n,i){return this.x=e,this.y=t,this.z=n,this.w=i,this}setScalar(e){return this.x=e,this.y=e,this.z=e,this.w=e,this}setX(e){return this.x=e,this}setY(e){return this.y=e,this}setZ(e){return this.z=e,this}setW(e){return this.w=e,this}setComponent(e,t){switch(e){case 0:this.x=t;break;case 1:this.y=t;break;case 2:this.z=t;break;case 3:this.w=t;break;default:throw new Error("THREE.Vector4: index is out of range: "+e)}return this}getComponent(e){switch(e){case 0:return this.x;case 1:return this.y;case 2:return this.z;case 3:return this.w;default:throw new Error("THREE.Vector4: index is out of range: "+e)}}clone(){return new this.constructor(this.x,this.y,this.z,this.w)}copy(e){return this.x=e.x,this.y=e.y,this.z=e.z,this.w=e.w!==void 0?e.w:1,this}add(e){return this.x+=e.x,this.y+=e.y,this.z+=e.z,this.w+=e.w,this}addScalar(e){return this.x+=e,this.y+=e,this.z+=e,this.w+=e,this}addVectors(e,t){return this.x=e.x+t.x,this.y=e.y+t.y,this.z=e.z+t.z,this.w=e.w+t.w,this}addScaledVector(e,t){return this.x+=e.x*t,this.y+=e.y*t,this.z+=e.z*t,this.w+=e.w*t,this}sub(e){return this.x-=e.x,this.y-=e.y,this.z-=e.z,this.w-=e.w,this}subScalar(e){return this.x-=e,this.y-=e,this.z-=e,this.w-=e,this}subVectors(e,t){return this.x=e.x-t.x,this.y=e.y-t.y,this.z=e.z-t.z,this.w=e.w-t.w,this}multiply(e){return this.x*=e.x,this.y*=e.y,this.z*=e.z,this.w*=e.w,this}multiplyScalar(e){return this.x*=e,this.y*=e,this.z*=e,this.w*=e,this}applyMatrix4(e){let t=this.x,n=this.y,i=this.z,s=this.w,r=e.elements;return this.x=r[0]*t+r[4]*n+r[8]*i+r[12]*s,this.y=r[1]*t+r[5]*n+r[9]*i+r[13]*s,this.z=r[2]*t+r[6]*n+r[10]*i+r[14]*s,this.w=r[3]*t+r[7]*n+r[11]*i+r[15]*s,this}divide(e){return this.x/=e.x,this.y/=e.y,this.z/=e.z,this.w/=e.w,this}divideScalar(e){return this.multiplyScalar(1/e)}setAxisAngleFromQuaternion(e){let t=Ve(e.w,-1,1);this.w=2*Math.acos(t);let n=Math.sqrt(1-t*t);return n<1e-4?(this.x=1,this.y=0,this.z=0):(this.x=e.x/n,this.y=e.y/n,this.z=e.z/n),this}setAxisAngleFromRotationMatrix(e){let t,n,i,s,l=e.elements,u=l[0],c=l[4],d=l[8],f=l[1],h=l[5],m=l[9],_=l[2],g=l[6],p=l[10];if(Math.abs(c-f)<.01&&Math.abs(d-_)<.01&&Math.abs(m-g)<.01){if(Math.abs(c+f)<.1&&Math.abs(d+_)<.1&&Math.abs(m+g)<.1&&Math.abs(u+h+p-3)<.1)return this.set(1,0,0,0),this;t=Math.PI;let I=(u+1)/2,b=(h+1)/2,w=(p+1)/2,L=(c+f)/4,x=(d+_)/4,M=(m+g)/4;return I>b&&I>w?I<.01?(n=0,i=.707106781,s=.707106781):(n=Math.sqrt(I),i=L/n,s=x/n):b>w?b<.01?(n=.707106781,i=0,s=.707106781):(i=Math.sqrt(b),n=L/i,s=M/i):w<.01?(n=.707106781,i=.707106781,s=0):(s=Math.sqrt(w),n=x/s,i=M/s),this.set(n,i,s,t),this}let S=Math.sqrt((g-m)*(g-m)+(d-_)*(d-_)+(f-c)*(f-c));return Math.abs(S)<.001&&(S=1),this.x=(g-m)/S,this.y=(d-_)/S,this.z=(f-c)/S,this.w=Math.acos((u+h+p-1)/2),this}setFromMatrixPosition(e){let t=e.elements;return this.x=t[12],this.y=t[13],this.z=t[14],this.w=t[15],this}min(e){return this.x=Math.min(this.x,e.x),this.y=Math.min(this.y,e.y),this.z=Math.min(this.z,e.z),this.w=Math.min(this.w,e.w),this}max(e){return this.x=Math.max(this.x,e.x),this.y=Math.max(this.y,e.y),this.z=Math.max(this.z,e.z),this.w=Math.max(this.w,e.w),this}clamp(e,t){return this.x=Ve(this.x,e.x,t.x),this.y=Ve(this.y,e.y,t.y),this.z=Ve(this.z,e.z,t.z),this.w=Ve(this.w,e.w,t.w),this}clampScalar(e,t){return this.x=Ve(this.x,e,t),this.y=Ve(this.y,e,t),this.z=Ve(this.z,e,t),this.w=Ve(this.w,e,t),this}clampLength(e,t){let n=this.length();return this.divideScalar(n||1).multiplyScalar(Ve(n,e,t))}floor(){return this.x=Math.floor(this.x),this.y=Math.floor(this.y),this.z=Math.floor(this.z),this.w=Math.floor(this.w),this}ceil(){return this.x=Math.ceil(this.x),this.y=Math.ceil(this.y),this.z=Math.ceil(this.z),this.w=Math.ceil(this.w),this}round(){return this.x=Math.round(this.x),this.y=Math.round(this.y),this.z=Math.round(this.z),this.w=Math.round(this.w),this}roundToZero(){return this.x=Math.trunc(this.x),this.y=Math.trunc(this.y),this.z=Math.trunc(this.z),this.w=Math.trunc(this.w),this}negate(){return this.x=-this.x,this.y=-this.y,this.z=-this.z,this.w=-this.w,this}dot(e){return this.x*e.x+this.y*e.y+this.z*e.z+this.w*e.w}lengthSq(){return this.x*this.x+this.y*this.y+this.z*this.z+this.w*this.w}length(){return Math.sqrt(this.x*this.x+this.y*this.y+this.z*this.z+this.w*this.w)}manhattanLength(){return Math.abs(this.x)+Math.abs(this.y)+Math.abs(this.z)+Math.abs(this.w)}normalize(){return this.divideScalar(this.length()||1)}setLength(e){return this.normalize().multiplyScalar(e)}lerp(e,t){return this.x+=(e.x-this.x)*t,this.y+=(e.y-this.y)*t,this.z+=(e.z-this.z)*t,this.w+=(e.w-this.w)*t,this}lerpVectors(e,t,n){return this.x=e.x+(t.x-e.x)*n,this.y=e.y+(t.y-e.y)*n,this.z=e.z+(t.z-e.z)*n,this.w=e.w+(t.w-e.w)*n,this}equals(e){return e.x===this.x&&e.y===this.y&&e.z===this.z&&e.w===this.w}fromArray(e,t=0){return this.x=e[t],this.y=e[t+1],this.z=e[t+2],this.w=e[t+3],this}toArray(e=[],t=0){return e[t]=this.x,e[t+1]=this.y,e[t+2]=this.z,e[t+3]=this.w,e}fromBufferAttribute(e,t){return this.x=e.getX(t),this.y=e.getY(t),this.z=e.getZ(t),this.w=e.getW(t),this}random(){return this.x=Math.random(),this.y=Math.random(),this.z=Math.random(),this.w=Math.random(),this}*[Symbol.iterator](){yield this.x,yield this.y,yield this.z,yield this.w}},zu=class extends ea{constructor(e=1,t=1,n={}){super(),n=Object.assign({generateMipmaps:!1,internalFormat:null,minFilter:zt,depthBuffer:!0,stencilBuffer:!1,resolveColorBuffer:!0,resolveDepthBuffer:!0,resolveStencilBuffer:!0,storeMultisampledColorBuffer:!0,storeMultisampledDepthBuffer:!0,storeMultisampledStencilBuffer:!0,depthTexture:null,samples:0,count:1,depth:1,multiview:!1,useArrayDepthTexture:!1},n),this.isRenderTarget=!0,this.width=e,this.height=t,this.depth=n.depth,this.scissor=new je(0,0,e,t),this.scissorTest=!1,this.viewport=new je(0,0,e,t),this.textures=[];let i=n.count;for(let s=0;s<i;s++)this.textures[s]=new Tt({width:e,height:t,depth:n.depth}),this.textures[s].isRenderTargetTexture=!0,this.textures[s].renderTarget=this;this._setTextureOptions(n),this.depthBuffer=n.depthBuffer,this.stencilBuffer=n.stencilBuffer,this.resolveColorBuffer=n.resolveColorBuffer,this.resolveDepthBuffer=n.resolveDepthBuffer,this.resolveStencilBuffer=n.resolveStencilBuffer,this.storeMultisampledColorBuffer=n.storeMultisampledColorBuffer,this.storeMultisampledDepthBuffer=n.storeMultisampledDepthBuffer,this.storeMultisampledStencilBuffer=n.storeMultisampledStencilBuffer,this._depthTexture=null,this.depthTexture=n.depthTexture,this.samples=n.samples,this.multiview=n.multiview,this.useArrayDepthTexture=n.useArrayDepthTexture}_setTextureOptions(e={}){let t={minFilter:zt,generateMipmaps:!1,flipY:!1,internalFormat:null};e.mapping!==void 0&&(t.mapping=e.mapping),e.wrapS!==void 0&&(t.wrapS=e.wrapS),e.wrapT!==void 0&&(t.wrapT=e.wrapT),e.wrapR!==void 0&&(t.wrapR=e.wrapR),e.magFilter!==void 0&&(t.magFilter=e.magFilter),e.minFilter!==void 0&&(t.minFilter=e.minFilter),e.format!==void 0&&(t.format=e.format),e.type!==void 0&&(t.type=e.type),e.anisotropy!==void 0&&(t.anisotropy=e.anisotropy),e.colorSpace!==void 0&&(t.colorSpace=e.colorSpace),e.flipY!==void 0&&(t.flipY=e.flipY),e.generateMipmaps!==void 0&&(t.generateMipmaps=e.generateMipmaps),e.mipmapsAutoUpdate!==void 0&&(t.mipmapsAutoUpdate=e.mipmapsAutoUpdate),e.internalFormat!==void 0&&(t.internalFormat=e.internalFormat);for(let n=0;n<this.textures.length;n++)this.textures[n].setValues(t)}get texture(){return this.textures[0]}set texture(e){this.textures[0]=e}set depthTexture(e){this._depthTexture!==null&&this._depthTexture.renderTarget===this&&(this._depthTexture.renderTarget=null),e!==null&&e.renderTarget===null&&(e.renderTarget=this),this._depthTexture=e}get depthTexture(){return this._depthTexture}setSize(e,t,n=1){if(this.width!==e||this.height!==t||this.depth!==n){this.width=e,this.height=t,this.depth=n;for(let s=0,r=this.textures.length;s<r;s++){let o=this.textures[s],l=o.images?o.images[0]:o.image;l.width=e,l.height=t,l.depth=n,o.isData3DTexture!==!0&&(o.isArrayTexture=l.depth>1)}let i=this._depthTexture;this.textures.length===0&&i!==null&&i.renderTarget===this&&(i.image.width=e,i.image.height=t,i.image.depth=n),this.dispose()}this.viewport.set(0,0,e,t),this.scissor.set(0,0,e,t)}clone(){return new this.constructor().copy(this)}copy(e){this.width=e.width,this.height=e.height,this.depth=e.depth,this.scissor.copy(e.scissor),this.scissorTest=e.scissorTest,this.viewport.copy(e.viewport),this.textures.length=0;for(let t=0,n=e.textures.length;t<n;t++){this.textures[t]=e.textures[t].clone(),this.textures[t].isRenderTargetTexture=!0,this.textures[t].renderTarget=this;let i=Object.assign({},e.textures[t].image);this.textures[t].source=new Js(i)}if(this.depthBuffer=e.depthBuffer,this.stencilBuffer=e.stencilBuffer,this.resolveColorBuffer=e.resolveColorBuffer,this.resolveDepthBuffer=e.resolveDepthBuffer,this.resolveStencilBuffer=e.resolveStencilBuffer,this.storeMultisampledColorBuffer=e.storeMultisampledColorBuffer,this.storeMultisampledDepthBuffer=e.storeMultisampledDepthBuffer,this.storeMultisampledStencilBuffer=e.storeMultisampledStencilBuffer,e.depthTexture!==null)if(e.depthTexture.renderTarget===e){let t=e.depthTexture.clone();t.renderTarget=null,this.depthTexture=t}else this.depthTexture=e.depthTexture;else this.depthTexture=null;return this.samples=e.samples,this.multiview=e.multiview,this.useArrayDepthTexture=e.useArrayDepthTexture,this}dispose(){this.dispatchEvent({type:"dispose"})}},In=class extends zu{constructor(e=1,t=1,n={}){super(e,t,n),this.isWebGLRenderTarget=!0}},ao=class extends Tt{constructor(e=null,t=1,n=1,i=1){super(null),this.isDataArrayTexture=!0,this.image={data:e,width:t,height:n,depth:i},this.magFilter=ft,this.minFilter=ft,this.wrapR=Fn,this.generateMipmaps=!1,this.flipY=!1,this.unpackAlignment=1,this.layerUpdates=new Set}copy(e){return super.copy(e),this.wrapR=e.wrapR,this}addLayerUpdate(e){this.layerUpdates.add(e)}clearLayerUpdates(){this.layerUpdates.clear()}};var Gu=class extends Tt{constructor(e=null,t=1,n=1,i=1){super(null),this.isData3DTexture=!0,this.image={data:e,width:t,height:n,depth:i},this.magFilter=ft,this.minFilter=ft,this.wrapR=Fn,this.generateMipmaps=!1,this.flipY=!1,this.unpackAlignment=1}copy(e){return super.copy(e),this.wrapR=e.wrapR,this}};var Oe=class a{static{this.prototype.isMatrix4=!0}constructor(e,t,n,i,s,r,o,l,u,c,d,f,h,m,_,g){this.elements=[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],e!==void 0&&this.set(e,t,n,i,s,r,o,l,u,c,d,f,h,m,_,g)}set(e,t,n,i,s,r,o,l,u,c,d,f,h,m,_,g){let p=this.elements;return p[0]=e,p[4]=t,p[8]=n,p[12]=i,p[1]=s,p[5]=r,p[9]=o,p[13]=l,p[2]=u,p[6]=c,p[10]=d,p[14]=f,p[3]=h,p[7]=m,p[11]=_,p[15]=g,this}identity(){return this.set(1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1),this}clone(){return new a().fromArray(this.elements)}copy(e){let t=this.elements,n=e.elements;return t[0]=n[0],t[1]=n[1],t[2]=n[2],t[3]=n[3],t[4]=n[4],t[5]=n[5],t[6]=n[6],t[7]=n[7],t[8]=n[8],t[9]=n[9],t[10]=n[10],t[11]=n[11],t[12]=n[12],t[13]=n[13],t[14]=n[14],t[15]=n[15],this}copyPosition(e){let t=this.elements,n=e.elements;return t[12]=n[12],t[13]=n[13],t[14]=n[14],this}setFromMatrix3(e){let t=e.elements;return this.set(t[0],t[3],t[6],0,t[1],t[4],t[7],0,t[2],t[5],t[8],0,0,0,0,1),this}extractBasis(e,t,n){return this.determinantAffine()===0?(e.set(1,0,0),t.set(0,1,0),n.set(0,0,1),this):(e.setFromMatrixColumn(this,0),t.setFromMatrixColumn(this,1),n.setFromMatrixColumn(this,2),this)}makeBasis(e,t,n){return this.set(e.x,t.x,n.x,0,e.y,t.y,n.y,0,e.z,t.z,n.z,0,0,0,0,1),this}extractRotation(e){if(e.determinantAffine()===0)return this.identity();let t=this.elements,n=e.elements,i=1/ws.setFromMatrixColumn(e,0).length(),s=1/ws.setFromMatrixColumn(e,1).length(),r=1/ws.setFromMatrixColumn(e,2).length();return t[0]=n[0]*i,t[1]=n[1]*i,t[2]=n[2]*i,t[3]=0,t[4]=n[4]*s,t[5]=n[5]*s,t[6]=n[6]*s,t[7]=0,t[8]=n[8]*r,t[9]=n[9]*r,t[10]=n[10]*r,t[11]=0,t[12]=0,t[13]=0,t[14]=0,t[15]=1,this}makeRotationFromEuler(e){let t=this.elements,n=e.x,i=e.y,s=e.z,r=Math.cos(n),o=Math.sin(n),l=Math.cos(i),u=Math.sin(i),c=Math.cos(s),d=Math.sin(s);if(e.order==="XYZ"){let f=r*c,h=r*d,m=o*c,_=o*d;t[0]=l*c,t[4]=-l*d,t[8]=u,t[1]=h+m*u,t[5]=f-_*u,t[9]=-o*l,t[2]=_-f*u,t[6]=m+h*u,t[10]=r*l}else if(e.order==="YXZ"){let f=l*c,h=l*d,m=u*c,_=u*d;t[0]=f+_*o,t[4]=m*o-h,t[8]=r*u,t[1]=r*d,t[5]=r*c,t[9]=-o,t[2]=h*o-m,t[6]=_+f*o,t[10]=r*l}else if(e.order==="ZXY"){let f=l*c,h=l*d,m=u*c,_=u*d;t[0]=f-_*o,t[4]=-r*d,t[8]=m+h*o,t[1]=h+m*o,t[5]=r*c,t[9]=_-f*o,t[2]=-r*u,t[6]=o,t[10]=r*l}else if(e.order==="ZYX"){let f=r*c,h=r*d,m=o*c,_=o*d;t[0]=l*c,t[4]=m*u-h,t[8]=f*u+_,t[1]=l*d,t[5]=_*u+f,t[9]=h*u-m,t[2]=-u,t[6]=o*l,t[10]=r*l}else if(e.order==="YZX"){let f=r*l,h=r*u,m=o*l,_=o*u;t[0]=l*c,t[4]=_-f*d,t[8]=m*d+h,t[1]=d,t[5]=r*c,t[9]=-o*c,t[2]=-u*c,t[6]=h*d+m,t[10]=f-_*d}else if(e.order==="XZY"){let f=r*l,h=r*u,m=o*l,_=o*u;t[0]=l*c,t[4]=-d,t[8]=u*c,t[1]=f*d+_,t[5]=r*c,t[9]=h*d-m,t[2]=m*d-h,t[6]=o*c,t[10]=_*d+f}return t[3]=0,t[7]=0,t[11]=0,t[12]=0,t[13]=0,t[14]=0,t[15]=1,this}makeRotationFromQuaternion(e){return this.compose(TM,e,CM)}lookAt(e,t,n){let i=this.elements;return Ln.subVectors(e,t),Ln.lengthSq()===0&&(Ln.z=1),Ln.normalize(),ni.crossVectors(n,Ln),ni.lengthSq()===0&&(Math.abs(n.z)===1?Ln.x+=1e-4:Ln.z+=1e-4,Ln.normalize(),ni.crossVectors(n,Ln)),ni.normalize(),Jl.crossVectors(Ln,ni),i[0]=ni.x,i[4]=Jl.x,i[8]=Ln.x,i[1]=ni.y,i[5]=Jl.y,i[9]=Ln.y,i[2]=ni.z,i[6]=Jl.z,i[10]=Ln.z,this}multiply(e){return this.multiplyMatrices(this,e)}premultiply(e){return this.multiplyMatrices(e,this)}multiplyMatrices(e,t){let n=e.elements,i=t.elements,s=this.elements,r=n[0],o=n[4],l=n[8],u=n[12],c=n[1],d=n[5],f=n[9],h=n[13],m=n[2],_=n[6],g=n[10],p=n[14],S=n[3],I=n[7],b=n[11],w=n[15],L=i[0],x=i[4],M=i[8],F=i[12],C=i[1],N=i[5],U=i[9],D=i[13],H=i[2],W=i[6],J=i[10],V=i[14],j=i[3],q=i[7],Q=i[11],xe=i[15];return s[0]=r*L+o*C+l*H+u*j,s[4]=r*x+o*N+l*W+u*q,s[8]=r*M+o*U+l*J+u*Q,s[12]=r*F+o*D+l*V+u*xe,s[1]=c*L+d*C+f*H+h*j,s[5]=c*x+d*N+f*W+h*q,s[9]=c*M+d*U+f*J+h*Q,s[13]=c*F+d*D+f*V+h*xe,s[2]=m*L+_*C+g*H+p*j,s[6]=m*x+_*N+g*W+p*q,s[10]=m*M+_*U+g*J+p*Q,s[14]=m*F+_*D+g*V+p*xe,s[3]=S*L+I*C+b*H+w*j,s[7]=S*x+I*N+b*W+w*q,s[11]=S*M+I*U+b*J+w*Q,s[15]=S*F+I*D+b*V+w*xe,this}multiplyScalar(e){let t=this.elements;return t[0]*=e,t[4]*=e,t[8]*=e,t[12]*=e,t[1]*=e,t[5]*=e,t[9]*=e,t[13]*=e,t[2]*=e,t[6]*=e,t[10]*=e,t[14]*=e,t[3]*=e,t[7]*=e,t[11]*=e,t[15]*=e,this}determinant(){let e=this.elements,t=e[0],n=e[4],i=e[8],s=e[12],r=e[1],o=e[5],l=e[9],u=e[13],c=e[2],d=e[6],f=e[10],h=e[14],m=e[3],_=e[7],g=e[11],p=e[15],S=l*h-u*f,I=o*h-u*d,b=o*f-l*d,w=r*h-u*c,L=r*f-l*c,x=r*d-o*c;return t*(_*S-g*I+p*b)-n*(m*S-g*w+p*L)+i*(m*I-_*w+p*x)-s*(m*b-_*L+g*x)}determinantAffine(){let e=this.elements,t=e[0],n=e[4],i=e[8],s=e[1],r=e[5],o=e[9],l=e[2],u=e[6],c=e[10];return t*(r*c-o*u)-n*(s*c-o*l)+i*(s*u-r*l)}transpose(){let e=this.elements,t;return t=e[1],e[1]=e[4],e[4]=t,t=e[2],e[2]=e[8],e[8]=t,t=e[6],e[6]=e[9],e[9]=t,t=e[3],e[3]=e[12],e[12]=t,t=e[7],e[7]=e[13],e[13]=t,t=e[11],e[11]=e[14],e[14]=t,this}setPosition(e,t,n){let i=this.elements;return e.isVector3?(i[12]=e.x,i[13]=e.y,i[14]=e.z):(i[12]=e,i[13]=t,i[14]=n),this}invert(){let e=this.elements,t=e[0],n=e[1],i=e[2],s=e[3],r=e[4],o=e[5],l=e[6],u=e[7],c=e[8],d=e[9],f=e[10],h=e[11],m=e[12],_=e[13],g=e[14],p=e[15],S=t*o-n*r,I=t*l-i*r,b=t*u-s*r,w=n*l-i*o,L=n*u-s*o,x=i*u-s*l,M=c*_-d*m,F=c*g-f*m,C=c*p-h*m,N=d*g-f*_,U=d*p-h*_,D=f*p-h*g,H=S*D-I*U+b*N+w*C-L*F+x*M;if(H===0)return this.set(0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0);let W=1/H;return e[0]=(o*D-l*U+u*N)*W,e[1]=(i*U-n*D-s*N)*W,e[2]=(_*x-g*L+p*w)*W,e[3]=(f*L-d*x-h*w)*W,e[4]=(l*C-r*D-u*F)*W,e[5]=(t*D-i*C+s*F)*W,e[6]=(g*b-m*x-p*I)*W,e[7]=(c*x-f*b+h*I)*W,e[8]=(r*U-o*C+u*M)*W,e[9]=(n*C-t*U-s*M)*W,e[10]=(m*L-_*b+p*S)*W,e[11]=(d*b-c*L-h*S)*W,e[12]=(o*F-r*N-l*M)*W,e[13]=(t*N-n*F+i*M)*W,e[14]=(_*I-m*w-g*S)*W,e[15]=(c*w-d*I+f*S)*W,this}scale(e){let t=this.elements,n=e.x,i=e.y,s=e.z;return t[0]*=n,t[4]*=i,t[8]*=s,t[1]*=n,t[5]*=i,t[9]*=s,t[2]*=n,t[6]*=i,t[10]*=s,t[3]*=n,t[7]*=i,t[11]*=s,this}getMaxScaleOnAxis(){let e=this.elements,t=e[0]*e[0]+e[1]*e[1]+e[2]*e[2],n=e[4]*e[4]+e[5]*e[5]+e[6]*e[6],i=e[8]*e[8]+e[9]*e[9]+e[10]*e[10];return Math.sqrt(Math.max(t,n,i))}makeTranslation(e,t,n){return e.isVector3?this.set(1,0,0,e.x,0,1,0,e.y,0,0,1,e.z,0,0,0,1):this.set(1,0,0,e,0,1,0,t,0,0,1,n,0,0,0,1),this}makeRotationX(e){let t=Math.cos(e),n=Math.sin(e);return this.set(1,0,0,0,0,t,-n,0,0,n,t,0,0,0,0,1),this}makeRotationY(e){let t=Math.cos(e),n=Math.sin(e);return this.set(t,0,n,0,0,1,0,0,-n,0,t,0,0,0,0,1),this}makeRotationZ(e){let t=Math.cos(e),n=Math.sin(e);return this.set(t,-n,0,0,n,t,0,0,0,0,1,0,0,0,0,1),this}makeRotationAxis(e,t){let n=Math.cos(t),i=Math.sin(t),s=1-n,r=e.x,o=e.y,l=e.z,u=s*r,c=s*o;return this.set(u*r+n,u*o-i*l,u*l+i*o,0,u*o+i*l,c*o+n,c*l-i*r,0,u*l-i*o,c*l+i*r,s*l*l+n,0,0,0,0,1),this}makeScale(e,t,n){return this.set(e,0,0,0,0,t,0,0,0,0,n,0,0,0,0,1),this}makeShear(e,t,n,i,s,r){return this.set(1,n,s,0,e,1,r,0,t,i,1,0,0,0,0,1),this}compose(e,t,n){let i=this.elements,s=t._x,r=t._y,o=t._z,l=t._w,u=s+s,c=r+r,d=o+o,f=s*u,h=s*c,m=s*d,_=r*c,g=r*d,p=o*d,S=l*u,I=l*c,b=l*d,w=n.x,L=n.y,x=n.z;return i[0]=(1-(_+p))*w,i[1]=(h+b)*w,i[2]=(m-I)*w,i[3]=0,i[4]=(h-b)*L,i[5]=(1-(f+p))*L,i[6]=(g+S)*L,i[7]=0,i[8]=(m+I)*x,i[9]=(g-S)*x,i[10]=(1-(f+_))*x,i[11]=0,i[12]=e.x,i[13]=e.y,i[14]=e.z,i[15]=1,this}decompose(e,t,n){let i=this.elements;e.x=i[12],e.y=i[13],e.z=i[14];let s=this.determinantAffine();if(s===0)return n.set(1,1,1),t.identity(),this;let r=ws.set(i[0],i[1],i[2]).length(),o=ws.set(i[4],i[5],i[6]).length(),l=ws.set(i[8],i[9],i[10]).length();s<0&&(r=-r),Zn.copy(this);let u=1/r,c=1/o,d=1/l;return Zn.elements[0]*=u,Zn.elements[1]*=u,Zn.elements[2]*=u,Zn.elements[4]*=c,Zn.elements[5]*=c,Zn.elements[6]*=c,Zn.elements[8]*=d,Zn.elements[9]*=d,Zn.elements[10]*=d,t.setFromRotationMatrix(Zn),n.x=r,n.y=o,n.z=l,this}makePerspective(e,t,n,i,s,r,o=On,l=!1){let u=this.elements,c=2*s/(t-e),d=2*s/(n-i),f=(t+e)/(t-e),h=(n+i)/(n-i),m,_;if(l)m=s/(r-s),_=r*s/(r-s);else if(o===On)m=-(r+s)/(r-s),_=-2*r*s/(r-s);else if(o===Ys)m=-r/(r-s),_=-r*s/(r-s);else throw new Error("THREE.Matrix4.makePerspective(): Invalid coordinate system: "+o);return u[0]=c,u[4]=0,u[8]=f,u[12]=0,u[1]=0,u[5]=d,u[9]=h,u[13]=0,u[2]=0,u[6]=0,u[10]=m,u[14]=_,u[3]=0,u[7]=0,u[11]=-1,u[15]=0,this}makeOrthographic(e,t,n,i,s,r,o=On,l=!1){let u=this.elements,c=2/(t-e),d=2/(n-i),f=-(t+e)/(t-e),h=-(n+i)/(n-i),m,_;if(l)m=1/(r-s),_=r/(r-s);else if(o===On)m=-2/(r-s),_=-(r+s)/(r-s);else if(o===Ys)m=-1/(r-s),_=-s/(r-s);else throw new Error("THREE.Matrix4.makeOrthographic(): Invalid coordinate system: "+o);return u[0]=c,u[4]=0,u[8]=0,u[12]=f,u[1]=0,u[5]=d,u[9]=0,u[13]=h,u[2]=0,u[6]=0,u[10]=m,u[14]=_,u[3]=0,u[7]=0,u[11]=0,u[15]=1,this}equals(e){let t=this.elements,n=e.elements;for(let i=0;i<16;i++)if(t[i]!==n[i])return!1;return!0}fromArray(e,t=0){for(let n=0;n<16;n++)this.elements[n]=e[n+t];return this}toArray(e=[],t=0){let n=this.elements;return e[t]=n[0],e[t+1]=n[1],e[t+2]=n[2],e[t+3]=n[3],e[t+4]=n[4],e[t+5]=n[5],e[t+6]=n[6],e[t+7]=n[7],e[t+8]=n[8],e[t+9]=n[9],e[t+10]=n[10],e[t+11]=n[11],e[t+12]=n[12],e[t+13]=n[13],e[t+14]=n[14],e[t+15]=n[15],e}},ws=new T,Zn=new Oe,TM=new T(0,0,0),CM=new T(1,1,1),ni=new T,Jl=new T,Ln=new T,Bg=new Oe,kg=new yt,ca=class a{constructor(e=0,t=0,n=0,i=a.DEFAULT_ORDER){this.isEuler=!0,this._x=e,this._y=t,this._z=n,this._order=i}get x(){return this._x}set x(e){this._x=e,this._onChangeCallback()}get y(){return this._y}set y(e){this._y=e,this._onChangeCallback()}get z(){return this._z}set z(e){this._z=e,this._onChangeCallback()}get order(){return this._order}set order(e){this._order=e,this._onChangeCallback()}set(e,t,n,i=this._order){return this._x=e,this._y=t,this._z=n,this._order=i,this._onChangeCallback(),this}clone(){return new this.constructor(this._x,this._y,this._z,this._order)}copy(e){return this._x=e._x,this._y=e._y,this._z=e._z,this._order=e._order,this._onChangeCallback(),this}setFromRotationMatrix(e,t=this._order,n=!0){let i=e.elements,s=i[0],r=i[4],o=i[8],l=i[1],u=i[5],c=i[9],d=i[2],f=i[6],h=i[10];switch(t){case"XYZ":this._y=Math.asin(Ve(o,-1,1)),Math.abs(o)<.9999999?(this._x=Math.atan2(-c,h),this._z=Math.atan2(-r,s)):(this._x=Math.atan2(f,u),this._z=0);break;case"YXZ":this._x=Math.asin(-Ve(c,-1,1)),Math.abs(c)<.9999999?(this._y=Math.atan2(o,h),this._z=Math.atan2(l,u)):(this._y=Math.atan2(-d,s),this._z=0);break;case"ZXY":this._x=Math.asin(Ve(f,-1,1)),Math.abs(f)<.9999999?(this._y=Math.atan2(-d,h),this._z=Math.atan2(-r,u)):(this._y=0,this._z=Math.atan2(l,s));break;case"ZYX":this._y=Math.asin(-Ve(d,-1,1)),Math.abs(d)<.9999999?(this._x=Math.atan2(f,h),this._z=Math.atan2(l,s)):(this._x=0,this._z=Math.atan2(-r,u));break;case"YZX":this._z=Math.asin(Ve(l,-1,1)),Math.abs(l)<.9999999?(this._x=Math.atan2(-c,u),this._y=Math.atan2(-d,s)):(this._x=0,this._y=Math.atan2(o,h));break;case"XZY":this._z=Math.asin(-Ve(r,-1,1)),Math.abs(r)<.9999999?(this._x=Math.atan2(f,u),this._y=Math.atan2(o,s)):(this._x=Math.atan2(-c,h),this._y=0);break;default:Se("Euler: .setFromRotationMatrix() encountered an unknown order: "+t)}return this._order=t,n===!0&&this._onChangeCallback(),this}setFromQuaternion(e,t,n){return Bg.makeRotationFromQuaternion(e),this.setFromRotationMatrix(Bg,t,n)}setFromVector3(e,t=this._order){return this.set(e.x,e.y,e.z,t)}reorder(e){return kg.setFromEuler(this),this.setFromQuaternion(kg,e)}equals(e){return e._x===this._x&&e._y===this._y&&e._z===this._z&&e._order===this._order}fromArray(e){return this._x=e[0],this._y=e[1],this._z=e[2],e[3]!==void 0&&(this._order=e[3]),this._onChangeCallback(),this}toArray(e=[],t=0){return e[t]=this._x,e[t+1]=this._y,e[t+2]=this._z,e[t+3]=this._order,e}_onChange(e){return this._onChangeCallback=e,this}_onChangeCallback(){}*[Symbol.iterator](){yield this._x,yield this._y,yield this._z,yield this._order}};ca.DEFAULT_ORDER="XYZ";var $s=class{constructor(){this.mask=1}set(e){this.mask=(1<<e|0)>>>0}enable(e){this.mask|=1<<e|0}enableAll(){this.mask=-1}toggle(e){this.mask^=1<<e|0}disable(e){this.mask&=~(1<<e|0)}disableAll(){this.mask=0}test(e){return(this.mask&e.mask)!==0}isEnabled(e){return(this.mask&(1<<e|0))!==0}},EM=0,Hg=new T,Ts=new yt,Aa=new Oe,$l=new T,Hr=new T,RM=new T,PM=new yt,zg=new T(1,0,0),Gg=new T(0,1,0),Vg=new T(0,0,1),Wg={type:"added"},DM={type:"removed"},Cs={type:"childadded",child:null},jf={type:"childremoved",child:null},Qf=!0,eh=!0,it=class a extends ea{constructor(){super(),this.isObject3D=!0,Object.defineProperty(this,"id",{value:EM++}),this.uuid=Sa(),this.name="",this.type="Object3D",this.parent=null,this.children=[],this.up=a.DEFAULT_UP.clone();let e=new T,t=new ca,n=new yt,i=new T(1,1,1);function s(){n.setFromEuler(t,!1)}function r(){t.setFromQuaternion(n,void 0,!1)}t._onChange(s),n._onChange(r),Object.defineProperties(this,{position:{configurable:!0,enumerable:!0,value:e},rotation:{configurable:!0,enumerable:!0,value:t},quaternion:{configurable:!0,enumerable:!0,value:n},scale:{configurable:!0,enumerable:!0,value:i},modelViewMatrix:{value:new Oe},normalMatrix:{value:new Ne}}),this.matrix=new Oe,this.matrixWorld=new Oe,this.matrixAutoUpdate=Qf,this.matrixWorldAutoUpdate=eh,this.matrixWorldNeedsUpdate=!1,this.layers=new $s,this.visible=!0,this.castShadow=!1,this.receiveShadow=!1,this.frustumCulled=!0,this.renderOrder=0,this.animations=[],this.customDepthMaterial=void 0,this.customDistanceMaterial=void 0,this.static=!1,this.userData={},this.pivot=null}onBeforeShadow(){}onAfterShadow(){}onBeforeRender(){}onAfterRender(){}applyMatrix4(e){this.matrixAutoUpdate&&this.updateMatrix(),this.matrix.premultiply(e),this.matrix.decompose(this.position,this.quaternion,this.scale),this.pivot!==null&&this.position.copy(this.pivot).applyMatrix4(this.matrix).sub(this.pivot)}applyQuaternion(e){return this.quaternion.premultiply(e),this}setRotationFromAxisAngle(e,t){this.quaternion.setFromAxisAngle(e,t)}setRotationFromEuler(e){this.quaternion.setFromEuler(e,!0)}setRotationFromMatrix(e){this.quaternion.setFromRotationMatrix(e)}setRotationFromQuaternion(e){this.quaternion.copy(e)}rotateOnAxis(e,t){return Ts.setFromAxisAngle(e,t),this.quaternion.multiply(Ts),this}rotateOnWorldAxis(e,t){return Ts.setFromAxisAngle(e,t),this.quaternion.premultiply(Ts),this}rotateX(e){return this.rotateOnAxis(zg,e)}rotateY(e){return this.rotateOnAxis(Gg,e)}rotateZ(e){return this.rotateOnAxis(Vg,e)}translateOnAxis(e,t){return Hg.copy(e).applyQuaternion(this.quaternion),this.position.add(Hg.multiplyScalar(t)),this}translateX(e){return this.translateOnAxis(zg,e)}translateY(e){return this.translateOnAxis(Gg,e)}translateZ(e){return this.translateOnAxis(Vg,e)}localToWorld(e){return this.updateWorldMatrix(!0,!1),e.applyMatrix4(this.matrixWorld)}worldToLocal(e){return this.updateWorldMatrix(!0,!1),e.applyMatrix4(Aa.copy(this.matrixWorld).invert())}lookAt(e,t,n){e.isVector3?$l.copy(e):$l.set(e,t,n);let i=this.parent;this.updateWorldMatrix(!0,!1),Hr.setFromMatrixPosition(this.matrixWorld),this.isCamera||this.isLight?Aa.lookAt(Hr,$l,this.up):Aa.lookAt($l,Hr,this.up),this.quaternion.setFromRotationMatrix(Aa),i&&(Aa.extractRotation(i.matrixWorld),Ts.setFromRotationMatrix(Aa),this.quaternion.premultiply(Ts.invert()))}add(e){if(arguments.length>1){for(let t=0;t<arguments.length;t++)this.add(arguments[t]);return this}return e===this?(Ee("Object3D.add: object can't be added as a child of itself.",e),this):(e&&e.isObject3D?(e.removeFromParent(),e.parent=this,this.children.push(e),e.dispatchEvent(Wg),Cs.child=e,this.dispatchEvent(Cs),Cs.child=null):Ee("Object3D.add: object not an instance of THREE.Object3D.",e),this)}remove(e){if(arguments.length>1){for(let n=0;n<arguments.length;n++)this.remove(arguments[n]);return this}let t=this.children.indexOf(e);return t!==-1&&(e.parent=null,this.children.splice(t,1),e.dispatchEvent(DM),jf.child=e,this.dispatchEvent(jf),jf.child=null),this}removeFromParent(){let e=this.parent;return e!==null&&e.remove(this),this}clear(){return this.remove(...this.children)}attach(e){return this.updateWorldMatrix(!0,!1),Aa.copy(this.matrixWorld).invert(),e.parent!==null&&(e.parent.updateWorldMatrix(!0,!1),Aa.multiply(e.parent.matrixWorld)),e.applyMatrix4(Aa),e.removeFromParent(),e.parent=this,this.children.push(e),e.updateWorldMatrix(!1,!0),e.dispatchEvent(Wg),Cs.child=e,this.dispatchEvent(Cs),Cs.child=null,this}getObjectById(e){return this.getObjectByProperty("id",e)}getObjectByName(e){return this.getObjectByProperty("name",e)}getObjectByProperty(e,t){if(this[e]===t)return this;for(let n=0,i=this.children.length;n<i;n++){let r=this.children[n].getObjectByProperty(e,t);if(r!==void 0)return r}}getObjectsByProperty(e,t,n=[]){this[e]===t&&n.push(this);let i=this.children;for(let s=0,r=i.length;s<r;s++)i[s].getObjectsByProperty(e,t,n);return n}getWorldPosition(e){return this.updateWorldMatrix(!0,!1),e.setFromMatrixPosition(this.matrixWorld)}getWorldQuaternion(e){return this.updateWorldMatrix(!0,!1),this.matrixWorld.decompose(Hr,e,RM),e}getWorldScale(e){return this.updateWorldMatrix(!0,!1),this.matrixWorld.decompose(Hr,PM,e),e}getWorldDirection(e){this.updateWorldMatrix(!0,!1);let t=this.matrixWorld.elements;return e.set(t[8],t[9],t[10]).normalize()}raycast(){}intersectsFrustum(){return!0}traverse(e){e(this);let t=this.children;for(let n=0,i=t.length;n<i;n++)t[n].traverse(e)}traverseVisible(e){if(this.visible===!1)return;e(this);let t=this.children;for(let n=0,i=t.length;n<i;n++)t[n].traverseVisible(e)}traverseAncestors(e){let t=this.parent;t!==null&&(e(t),t.traverseAncestors(e))}updateMatrix(){this.matrix.compose(this.position,this.quaternion,this.scale);let e=this.pivot;if(e!==null){let t=e.x,n=e.y,i=e.z,s=this.matrix.elements;s[12]+=t-s[0]*t-s[4]*n-s[8]*i,s[13]+=n-s[1]*t-s[5]*n-s[9]*i,s[14]+=i-s[2]*t-s[6]*n-s[10]*i}this.matrixWorldNeedsUpdate=!0}updateMatrixWorld(e){this.matrixAutoUpdate&&this.updateMatrix(),(this.matrixWorldNeedsUpdate||e)&&(this.matrixWorldAutoUpdate===!0&&(this.parent===null?this.matrixWorld.copy(this.matrix):this.matrixWorld.multiplyMatrices(this.parent.matrixWorld,this.matrix)),this.matrixWorldNeedsUpdate=!1,e=!0);let t=this.children;for(let n=0,i=t.length;n<i;n++)t[n].updateMatrixWorld(e)}updateWorldMatrix(e,t,n=!1){let i=this.parent;if(e===!0&&i!==null&&i.updateWorldMatrix(!0,!1)===!0&&(n=!0),this.matrixAutoUpdate&&this.updateMatrix(),(this.matrixWorldNeedsUpdate||n)&&(this.matrixWorldAutoUpdate===!0&&(this.parent===null?this.matrixWorld.copy(this.matrix):this.matrixWorld.multiplyMatrices(this.parent.matrixWorld,this.matrix)),this.matrixWorldNeedsUpdate=!1,n=!0),t===!0){let s=this.children;for(let r=0,o=s.length;r<o;r++)s[r].updateWorldMatrix(!1,!0,n)}return n}toJSON(e){let t=e===void 0||typeof e=="string",n={};t&&(e={geometries:{},materials:{},textures:{},images:{},shapes:{},skeletons:{},animations:{},nodes:{}},n.metadata={version:4.7,type:"Object",generator:"Object3D.toJSON"});let i={};i.uuid=this.uuid,i.type=this.type,i.name=this.name,i.castShadow=this.castShadow,i.receiveShadow=this.receiveShadow,i.visible=this.visible,i.frustumCulled=this.frustumCulled,i.renderOrder=this.renderOrder,i.static=this.static,i.matrixAutoUpdate=this.matrixAutoUpdate,i.matrixWorldAutoUpdate=this.matrixWorldAutoUpdate,Object.keys(this.userData).length>0&&(i.userData=this.userData),i.layers=this.layers.mask,i.matrix=this.matrix.toArray(),i.up=this.up.toArray(),this.pivot!==null&&(i.pivot=this.pivot.toArray()),this.morphTargetDictionary!==void 0&&(i.morphTargetDictionary=Object.assign({},this.morphTargetDictionary)),this.morphTargetInfluences!==void 0&&(i.morphTargetInfluences=this.morphTargetInfluences.slice()),this.isMesh&&(i.count=this.count),this.isInstancedMesh&&(i.type="InstancedMesh",i.instanceMatrix=this.instanceMatrix.toJSON(),this.instanceColor!==null&&(i.instanceColor=this.instanceColor.toJSON()),this.morphTexture!==null&&(i.morphTexture=this.morphTexture.toJSON(e))),this.isBatchedMesh&&(i.type="BatchedMesh",i.perObjectFrustumCulled=this.perObjectFrustumCulled,i.sortObjects=this.sortObjects,i.drawRanges=this._drawRanges,i.reservedRanges=this._reservedRanges,i.geometryInfo=this._geometryInfo.map(o=>({...o,boundingBox:o.boundingBox?o.boundingBox.toJSON():void 0,boundingSphere:o.boundingSphere?o.boundingSphere.toJSON():void 0})),i.instanceInfo=this._instanceInfo.map(o=>({...o})),i.availableInstanceIds=this._availableInstanceIds.slice(),i.availableGeometryIds=this._availableGeometryIds.slice(),i.nextIndexStart=this._nextIndexStart,i.nextVertexStart=this._nextVertexStart,i.geometryCount=this._geometryCount,i.maxInstanceCount=this._maxInstanceCount,i.maxVertexCount=this._maxVertexCount,i.maxIndexCount=this._maxIndexCount,i.geometryInitialized=this._geometryInitialized,i.matricesTexture=this._matricesTexture.toJSON(e),i.indirectTexture=this._indirectTexture.toJSON(e),this._colorsTexture!==null&&(i.colorsTexture=this._colorsTexture.toJSON(e)),this.boundingSphere!==null&&(i.boundingSphere=this.boundingSphere.toJSON()),this.boundingBox!==null&&(i.boundingBox=this.boundingBox.toJSON()));function s(o,l){return o[l.uuid]===void 0&&(o[l.uuid]=l.toJSON(e)),l.uuid}if(this.isScene)this.background&&(this.background.isColor?i.background=this.background.toJSON():this.background.isTexture&&(i.background=this.background.toJSON(e).uuid)),this.environment&&this.environment.isTexture&&this.environment.isRenderTargetTexture!==!0&&(i.environment=this.environment.toJSON(e).uuid);else if(this.isMesh||this.isLine||this.isPoints){i.geometry=s(e.geometries,this.geometry);let o=this.geometry.parameters;if(o!==void 0&&o.shapes!==void 0){let l=o.shapes;if(Array.isArray(l))for(let u=0,c=l.length;u<c;u++){let d=l[u];s(e.shapes,d)}else s(e.shapes,l)}}if(this.isSkinnedMesh&&(i.bindMode=this.bindMode,i.bindMatrix=this.bindMatrix.toArray(),this.skeleton!==void 0&&(s(e.skeletons,this.skeleton),i.skeleton=this.skeleton.uuid)),this.material!==void 0)if(Array.isArray(this.material)){let o=[];for(let l=0,u=this.material.length;l<u;l++)o.push(s(e.materials,this.material[l]));i.material=o}else i.material=s(e.materials,this.material);if(this.children.length>0){i.children=[];for(let o=0;o<this.children.length;o++)i.children.push(this.children[o].toJSON(e).object)}if(this.animations.length>0){i.animations=[];for(let o=0;o<this.animations.length;o++){let l=this.animations[o];i.animations.push(s(e.animations,l))}}if(t){let o=r(e.geometries),l=r(e.materials),u=r(e.textures),c=r(e.images),d=r(e.shapes),f=r(e.skeletons),h=r(e.animations),m=r(e.nodes);o.length>0&&(n.geometries=o),l.length>0&&(n.materials=l),u.length>0&&(n.textures=u),c.length>0&&(n.images=c),d.length>0&&(n.shapes=d),f.length>0&&(n.skeletons=f),h.length>0&&(n.animations=h),m.length>0&&(n.nodes=m)}return n.object=i,n;function r(o){let l=[];for(let u in o){let c=o[u];delete c.metadata,l.push(c)}return l}}clone(e){return new this.constructor().copy(this,e)}copy(e,t=!0){if(this.name=e.name,this.up.copy(e.up),this.position.copy(e.position),this.rotation.order=e.rotation.order,this.quaternion.copy(e.quaternion),this.scale.copy(e.scale),this.pivot=e.pivot!==null?e.pivot.clone():null,this.matrix.copy(e.matrix),this.matrixWorld.copy(e.matrixWorld),this.matrixAutoUpdate=e.matrixAutoUpdate,this.matrixWorldAutoUpdate=e.matrixWorldAutoUpdate,this.matrixWorldNeedsUpdate=e.matrixWorldNeedsUpdate,this.layers.mask=e.layers.mask,this.visible=e.visible,this.castShadow=e.castShadow,this.receiveShadow=e.receiveShadow,this.frustumCulled=e.frustumCulled,this.renderOrder=e.renderOrder,this.static=e.static,this.animations=e.animations.slice(),this.userData=JSON.parse(JSON.stringify(e.userData)),t===!0)for(let n=0;n<e.children.length;n++){let i=e.children[n];this.add(i.clone())}return this}dispose(){this.dispatchEvent({type:"dispose"})}static get DEFAULT_MATRIX_AUTO_UPDATE(){return Nn('Object3D: "DEFAULT_MATRIX_AUTO_UPDATE" has been deprecated. Set "matrixAutoUpdate" per object instead.'),Qf}static set DEFAULT_MATRIX_AUTO_UPDATE(e){Nn('Object3D: "DEFAULT_MATRIX_AUTO_UPDATE" has been deprecated. Set "matrixAutoUpdate" per object instead.'),Qf=e}static get DEFAULT_MATRIX_WORLD_AUTO_UPDATE(){return Nn('Object3D: "DEFAULT_MATRIX_WORLD_AUTO_UPDATE" has been deprecated. Set "matrixWorldAutoUpdate" per object instead.'),eh}static set DEFAULT_MATRIX_WORLD_AUTO_UPDATE(e){Nn('Object3D: "DEFAULT_MATRIX_WORLD_AUTO_UPDATE" has been deprecated. Set "matrixWorldAutoUpdate" per object instead.'),eh=e}};it.DEFAULT_UP=new T(0,1,0);var ut=class extends it{constructor(){super(),this.isGroup=!0,this.type="Group"}},FM={type:"move"},js=class{constructor(){this._targetRay=null,this._grip=null,this._hand=null}getHandSpace(){return this._hand===null&&(this._hand=new ut,this._hand.matrixAutoUpdate=!1,this._hand.visible=!1,this._hand.joints={},this._hand.inputState={pinching:!1}),this._hand}getTargetRaySpace(){return this._targetRay===null&&(this._targetRay=new ut,this._targetRay.matrixAutoUpdate=!1,this._targetRay.visible=!1,this._targetRay.hasLinearVelocity=!1,this._targetRay.linearVelocity=new T,this._targetRay.hasAngularVelocity=!1,this._targetRay.angularVelocity=new T),this._targetRay}getGripSpace(){return this._grip===null&&(this._grip=new ut,this._grip.matrixAutoUpdate=!1,this._grip.visible=!1,this._grip.hasLinearVelocity=!1,this._grip.linearVelocity=new T,this._grip.hasAngularVelocity=!1,this._grip.angularVelocity=new T,this._grip.eventsEnabled=!1),this._grip}dispatchEvent(e){return this._targetRay!==null&&this._targetRay.dispatchEvent(e),this._grip!==null&&this._grip.dispatchEvent(e),this._hand!==null&&this._hand.dispatchEvent(e),this}connect(e){if(e&&e.hand){let t=this._hand;if(t)for(let n of e.hand.values())this._getHandJoint(t,n)}return this.dispatchEvent({type:"connected",data:e}),this}disconnect(e){return this.dispatchEvent({type:"disconnected",data:e}),this._targetRay!==null&&(this._targetRay.visible=!1),this._grip!==null&&(this._grip.visible=!1),this._hand!==null&&(this._hand.visible=!1),this}update(e,t,n){let i=null,s=null,r=null,o=this._targetRay,l=this._grip,u=this._hand;if(e&&t.session.visibilityState!=="visible-blurred"){if(u&&e.hand){r=!0;for(let _ of e.hand.values()){let g=t.getJointPose(_,n),p=this._getHandJoint(u,_);g!==null&&(p.matrix.fromArray(g.transform.matrix),p.matrix.decompose(p.position,p.quaternion,p.scale),p.matrixWorldNeedsUpdate=!0,p.jointRadius=g.radius),p.visible=g!==null}let c=u.joints["index-finger-tip"],d=u.joints["thumb-tip"],f=c.position.distanceTo(d.position),h=.02,m=.005;u.inputState.pinching&&f>h+m?(u.inputState.pinching=!1,this.dispatchEvent({type:"pinchend",handedness:e.handedness,target:this})):!u.inputState.pinching&&f<=h-m&&(u.inputState.pinching=!0,this.dispatchEvent({type:"pinchstart",handedness:e.handedness,target:this}))}else l!==null&&e.gripSpace&&(s=t.getPose(e.gripSpace,n),s!==null&&(l.matrix.fromArray(s.transform.matrix),l.matrix.decompose(l.position,l.quaternion,l.scale),l.matrixWorldNeedsUpdate=!0,s.linearVelocity?(l.hasLinearVelocity=!0,l.linearVelocity.copy(s.linearVelocity)):l.hasLinearVelocity=!1,s.angularVelocity?(l.hasAngularVelocity=!0,l.angularVelocity.copy(s.angularVelocity)):l.hasAngularVelocity=!1,l.eventsEnabled&&l.dispatchEvent({type:"gripUpdated",data:e,target:this})));o!==null&&(i=t.getPose(e.targetRaySpace,n),i===null&&s!==null&&(i=s),i!==null&&(o.matrix.fromArray(i.transform.matrix),o.matrix.decompose(o.position,o.quaternion,o.scale),o.matrixWorldNeedsUpdate=!0,i.linearVelocity?(o.hasLinearVelocity=!0,o.linearVelocity.copy(i.linearVelocity)):o.hasLinearVelocity=!1,i.angularVelocity?(o.hasAngularVelocity=!0,o.angularVelocity.copy(i.angularVelocity)):o.hasAngularVelocity=!1,this.dispatchEvent(FM)))}return o!==null&&(o.visible=i!==null),l!==null&&(l.visible=s!==null),u!==null&&(u.visible=r!==null),this}_getHandJoint(e,t){if(e.joints[t.jointName]===void 0){let n=new ut;n.matrixAutoUpdate=!1,n.visible=!1,e.joints[t.jointName]=n,e.add(n)}return e.joints[t.jointName]}},d0={aliceblue:15792383,antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,brown:10824234,burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,darkcyan:35723,darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,darkorchid:10040012,darkred:9109504,darksalmon:15308410,darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,firebrick:11674146,floralwhite:16775920,forestgreen:2263842,fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,honeydew:15794160,hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,lightblue:11393254,lightcoral:15761536,lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,mediumpurple:9662683,mediumseagreen:3978097,mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,moccasin:16770229,navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,paleturquoise:11529966,palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,springgreen:65407,steelblue:4620980,tan:13808780,teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074},Jn={h:0,s:0,l:0},Fi={h:0,s:0,l:0};function th(a,e,t){return t<0&&(t+=1),t>1&&(t-=1),t<1/6?a+(e-a)*6*t:t<1/2?e:t<2/3?a+(e-a)*6*(2/3-t):a}var we=class{constructor(e,t,n){return this.isColor=!0,this.r=1,this.g=1,this.b=1,this.set(e,t,n)}set(e,t,n){if(t===void 0&&n===void 0){let i=e;i&&i.isColor?this.copy(i):typeof i=="number"?this.setHex(i):typeof i=="string"&&this.setStyle(i)}else this.setRGB(e,t,n);return this}setScalar(e){return this.r=e,this.g=e,this.b=e,this}setHex(e,t=vt){return e=Math.floor(e),this.r=(e>>16&255)/255,this.g=(e>>8&255)/255,this.b=(e&255)/255,qe.colorSpaceToWorking(this,t),this}setRGB(e,t,n,i=qe.workingColorSpace){return this.r=e,this.g=t,this.b=n,qe.colorSpaceToWorking(this,i),this}setHSL(e,t,n,i=qe.workingColorSpace){if(e=op(e,1),t=Ve(t,0,1),n=Ve(n,0,1),t===0)this.r=this.g=this.b=n;else{let s=n<=.5?n*(1+t):n+t-n*t,r=2*n-s;this.r=th(r,s,e+1/3),this.g=th(r,s,e),this.b=th(r,s,e-1/3)}return qe.colorSpaceToWorking(this,i),this}setStyle(e,t=vt){function n(s){s!==void 0&&parseFloat(s)<1&&Se("Color: Alpha component of "+e+" will be ignored.")}let i;if(i=/^(\w+)\(([^\)]*)\)/.exec(e)){let s,r=i[1],o=i[2];switch(r){case"rgb":case"rgba":if(s=/^\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*(?:,\s*(\d+(?:\.\d+)?|\.\d+)\s*)?$/.exec(o))return n(s[4]),this.setRGB(Math.min(255,parseInt(s[1],10))/255,Math.min(255,parseInt(s[2],10))/255,Math.min(255,parseInt(s[3],10))/255,t);if(s=/^\s*(\d+(?:\.\d+)?|\.\d+)\%\s*,\s*(\d+(?:\.\d+)?|\.\d+)\%\s*,\s*(\d+(?:\.\d+)?|\.\d+)\%\s*(?:,\s*(\d+(?:\.\d+)?|\.\d+)\s*)?$/.exec(o))return n(s[4]),this.setRGB(Math.min(100,parseFloat(s[1]))/100,Math.min(100,parseFloat(s[2]))/100,Math.min(100,parseFloat(s[3]))/100,t);break;case"hsl":case"hsla":if(s=/^\s*([+-]?(?:\d+(?:\.\d+)?|\.\d+))\s*,\s*(\d+(?:\.\d+)?|\.\d+)\%\s*,\s*(\d+(?:\.\d+)?|\.\d+)\%\s*(?:,\s*(\d+(?:\.\d+)?|\.\d+)\s*)?$/.exec(o))return n(s[4]),this.setHSL(parseFloat(s[1])/360,parseFloat(s[2])/100,parseFloat(s[3])/100,t);break;default:Se("Color: Unknown color model "+e)}}else if(i=/^\#([A-Fa-f\d]+)$/.exec(e)){let s=i[1],r=s.length;if(r===3)return this.setRGB(parseInt(s.charAt(0),16)/15,parseInt(s.charAt(1),16)/15,parseInt(s.charAt(2),16)/15,t);if(r===6)return this.setHex(parseInt(s,16),t);Se("Color: Invalid hex color "+e)}else if(e&&e.length>0)return this.setColorName(e,t);return this}setColorName(e,t=vt){let n=d0[e.toLowerCase()];return n!==void 0?this.setHex(n,t):Se("Color: Unknown color "+e),this}clone(){return new this.constructor(this.r,this.g,this.b)}copy(e){return this.r=e.r,this.g=e.g,this.b=e.b,this}copySRGBToLinear(e){return this.r=Ra(e.r),this.g=Ra(e.g),this.b=Ra(e.b),this}copyLinearToSRGB(e){return this.r=Ws(e.r),this.g=Ws(e.g),this.b=Ws(e.b),this}convertSRGBToLinear(){return this.copySRGBToLinear(this),this}convertLinearToSRGB(){return this.copyLinearToSRGB(this),this}getHex(e=vt){return qe.workingToColorSpace(nn.copy(this),e),Math.round(Ve(nn.r*255,0,255))*65536+Math.round(Ve(nn.g*255,0,255))*256+Math.round(Ve(nn.b*255,0,255))}getHexString(e=vt){return("000000"+this.getHex(e).toString(16)).slice(-6)}getHSL(e,t=qe.workingColorSpace){qe.workingToColorSpace(nn.copy(this),t);let n=nn.r,i=nn.g,s=nn.b,r=Math.max(n,i,s),o=Math.min(n,i,s),l,u,c=(o+r)/2;if(o===r)l=0,u=0;else{let d=r-o;switch(u=c<=.5?d/(r+o):d/(2-r-o),r){case n:l=(i-s)/d+(i<s?6:0);break;case i:l=(s-n)/d+2;break;case s:l=(n-i)/d+4;break}l/=6}return e.h=l,e.s=u,e.l=c,e}getRGB(e,t=qe.workingColorSpace){return qe.workingToColorSpace(nn.copy(this),t),e.r=nn.r,e.g=nn.g,e.b=nn.b,e}getStyle(e=vt){qe.workingToColorSpace(nn.copy(this),e);let t=nn.r,n=nn.g,i=nn.b;return e!==vt?`color(${e} ${t.toFixed(3)} ${n.toFixed(3)} ${i.toFixed(3)})`:`rgb(${Math.round(t*255)},${Math.round(n*255)},${Math.round(i*255)})`}offsetHSL(e,t,n){return this.getHSL(Jn),this.setHSL(Jn.h+e,Jn.s+t,Jn.l+n)}add(e){return this.r+=e.r,this.g+=e.g,this.b+=e.b,this}addColors(e,t){return this.r=e.r+t.r,this.g=e.g+t.g,this.b=e.b+t.b,this}addScalar(e){return this.r+=e,this.g+=e,this.b+=e,this}sub(e){return this.r=Math.max(0,this.r-e.r),this.g=Math.max(0,this.g-e.g),this.b=Math.max(0,this.b-e.b),this}multiply(e){return this.r*=e.r,this.g*=e.g,this.b*=e.b,this}multiplyScalar(e){return this.r*=e,this.g*=e,this.b*=e,this}lerp(e,t){return this.r+=(e.r-this.r)*t,this.g+=(e.g-this.g)*t,this.b+=(e.b-this.b)*t,this}lerpColors(e,t,n){return this.r=e.r+(t.r-e.r)*n,this.g=e.g+(t.g-e.g)*n,this.b=e.b+(t.b-e.b)*n,this}lerpHSL(e,t){this.getHSL(Jn),e.getHSL(Fi),Jn.s===0&&(Jn.h=Fi.h),Fi.s===0&&(Fi.h=Jn.h);let n=eo(Jn.h,Fi.h,t),i=eo(Jn.s,Fi.s,t),s=eo(Jn.l,Fi.l,t);return this.setHSL(n,i,s),this}setFromVector3(e){return this.r=e.x,this.g=e.y,this.b=e.z,this}applyMatrix3(e){let t=this.r,n=this.g,i=this.b,s=e.elements;return this.r=s[0]*t+s[3]*n+s[6]*i,this.g=s[1]*t+s[4]*n+s[7]*i,this.b=s[2]*t+s[5]*n+s[8]*i,this}equals(e){return e.r===this.r&&e.g===this.g&&e.b===this.b}fromArray(e,t=0){return this.r=e[t],this.g=e[t+1],this.b=e[t+2],this}toArray(e=[],t=0){return e[t]=this.r,e[t+1]=this.g,e[t+2]=this.b,e}fromBufferAttribute(e,t){return this.r=e.getX(t),this.g=e.getY(t),this.b=e.getZ(t),this}toJSON(){return this.getHex()}*[Symbol.iterator](){yield this.r,yield this.g,yield this.b}},nn=new we;we.NAMES=d0;var io=class extends it{constructor(){super(),this.isScene=!0,this.type="Scene",this.background=null,this.environment=null,this.fog=null,this.backgroundBlurriness=0,this.backgroundIntensity=1,this.backgroundRotation=new ca,this.environmentIntensity=1,this.environmentRotation=new ca,this.overrideMaterial=null,typeof __THREE_DEVTOOLS__<"u"&&__THREE_DEVTOOLS__.dispatchEvent(new CustomEvent("observe",{detail:this}))}copy(e,t){return super.copy(e,t),this.background=e.background!==null?e.background.clone():null,this.environment=e.environment!==null?e.environment.clone():null,this.fog=e.fog!==null?e.fog.clone():null,this.backgroundBlurriness=e.backgroundBlurriness,this.backgroundIntensity=e.backgroundIntensity,this.backgroundRotation.copy(e.backgroundRotation),this.environmentIntensity=e.environmentIntensity,this.environmentRotation.copy(e.environmentRotation),this.overrideMaterial=e.overrideMaterial!==null?e.overrideMaterial.clone():null,this.matrixAutoUpdate=e.matrixAutoUpdate,this}toJSON(e){let t=super.toJSON(e);return this.fog!==null&&(t.object.fog=this.fog.toJSON()),t.object.backgroundBlurriness=this.backgroundBlurriness,t.object.backgroundIntensity=this.backgroundIntensity,t.object.backgroundRotation=this.backgroundRotation.toArray(),t.object.environmentIntensity=this.environmentIntensity,t.object.environmentRotation=this.environmentRotation.toArray(),t}},$n=new T,Ia=new T,nh=new T,wa=new T,Es=new T,Rs=new T,qg=new T,ah=new T,ih=new T,sh=new T,rh=new je,oh=new je,lh=new je,Qs=class a{constructor(e=new T,t=new T,n=new T){this.a=e,this.b=t,this.c=n}static getNormal(e,t,n,i){i.subVectors(n,t),$n.subVectors(e,t),i.cross($n);let s=i.lengthSq();return s>0?i.multiplyScalar(1/Math.sqrt(s)):i.set(0,0,0)}static getBarycoord(e,t,n,i,s){$n.subVectors(i,t),Ia.subVectors(n,t),nh.subVectors(e,t);let r=$n.dot($n),o=$n.dot(Ia),l=$n.dot(nh),u=Ia.dot(Ia),c=Ia.dot(nh),d=r*u-o*o;if(d===0)return s.set(0,0,0),null;let f=1/d,h=(u*l-o*c)*f,m=(r*c-o*l)*f;return s.set(1-h-m,m,h)}static containsPoint(e,t,n,i){return this.getBarycoord(e,t,n,i,wa)===null?!1:wa.x>=0&&wa.y>=0&&wa.x+wa.y<=1}static getInterpolation(e,t,n,i,s,r,o,l){return this.getBarycoord(e,t,n,i,wa)===null?(l.x=0,l.y=0,"z"in l&&(l.z=0),"w"in l&&(l.w=0),null):(l.setScalar(0),l.addScaledVector(s,wa.x),l.addScaledVector(r,wa.y),l.addScaledVector(o,wa.z),l)}static getInterpolatedAttribute(e,t,n,i,s,r){return rh.setScalar(0),oh.setScalar(0),lh.setScalar(0),rh.fromBufferAttribute(e,t),oh.fromBufferAttribute(e,n),lh.fromBufferAttribute(e,i),r.setScalar(0),r.addScaledVector(rh,s.x),r.addScaledVector(oh,s.y),r.addScaledVector(lh,s.z),r}static isFrontFacing(e,t,n,i){return $n.subVectors(n,t),Ia.subVectors(e,t),$n.cross(Ia).dot(i)<0}set(e,t,n){return this.a.copy(e),this.b.copy(t),this.c.copy(n),this}setFromPointsAndIndices(e,t,n,i){return this.a.copy(e[t]),this.b.copy(e[n]),this.c.copy(e[i]),this}setFromAttributeAndIndices(e,t,n,i){return this.a.fromBufferAttribute(e,t),this.b.fromBufferAttribute(e,n),this.c.fromBufferAttribute(e,i),this}clone(){return new this.constructor().copy(this)}copy(e){return this.a.copy(e.a),this.b.copy(e.b),this.c.copy(e.c),this}getArea(){return $n.subVectors(this.c,this.b),Ia.subVectors(this.a,this.b),$n.cross(Ia).length()*.5}getMidpoint(e){return e.addVectors(this.a,this.b).add(this.c).multiplyScalar(1/3)}getNormal(e){return a.getNormal(this.a,this.b,this.c,e)}getPlane(e){return e.setFromCoplanarPoints(this.a,this.b,this.c)}getBarycoord(e,t){return a.getBarycoord(e,this.a,this.b,this.c,t)}getInterpolation(e,t,n,i,s){return a.getInterpolation(e,this.a,this.b,this.c,t,n,i,s)}containsPoint(e){return a.containsPoint(e,this.a,this.b,this.c)}isFrontFacing(e){return a.isFrontFacing(this.a,this.b,this.c,e)}intersectsBox(e){return e.intersectsTriangle(this)}closestPointToPoint(e,t){let n=this.a,i=this.b,s=this.c,r,o;Es.subVectors(i,n),Rs.subVectors(s,n),ah.subVectors(e,n);let l=Es.dot(ah),u=Rs.dot(ah);if(l<=0&&u<=0)return t.copy(n);ih.subVectors(e,i);let c=Es.dot(ih),d=Rs.dot(ih);if(c>=0&&d<=c)return t.copy(i);let f=l*d-c*u;if(f<=0&&l>=0&&c<=0&&l-c>0)return r=l/(l-c),t.copy(n).addScaledVector(Es,r);sh.subVectors(e,s);let h=Es.dot(sh),m=Rs.dot(sh);if(m>=0&&h<=m)return t.copy(s);let _=h*u-l*m;if(_<=0&&u>=0&&m<=0)return o=u/(u-m),t.copy(n).addScaledVector(Rs,o);let g=c*m-h*d;if(g<=0&&d-c>=0&&h-m>=0)return qg.subVectors(s,i),o=(d-c)/(d-c+(h-m)),t.copy(i).addScaledVector(qg,o);let p=1/(g+_+f);return r=_*p,o=f*p,t.copy(n).addScaledVector(Es,r).addScaledVector(Rs,o)}equals(e){return e.a.equals(this.a)&&e.b.equals(this.b)&&e.c.equals(this.c)}},fn=class{constructor(e=new T(1/0,1/0,1/0),t=new T(-1/0,-1/0,-1/0)){this.isBox3=!0,this.min=e,this.max=t}set(e,t){return this.min.copy(e),this.max.copy(t),this}setFromArray(e){this.makeEmpty();for(let t=0,n=e.length;t<n;t+=3)this.expandByPoint(jn.fromArray(e,t));return this}setFromBufferAttribute(e){this.makeEmpty();for(let t=0,n=e.count;t<n;t++)this.expandByPoint(jn.fromBufferAttribute(e,t));return this}setFromPoints(e){this.makeEmpty();for(let t=0,n=e.length;t<n;t++)this.expandByPoint(e[t]);return this}setFromCenterAndSize(e,t){let n=jn.copy(t).multiplyScalar(.5);return this.min.copy(e).sub(n),this.max.copy(e).add(n),this}setFromObject(e,t=!1){return this.makeEmpty(),this.expandByObject(e,t)}clone(){return new this.constructor().copy(this)}copy(e){return this.min.copy(e.min),this.max.copy(e.max),this}makeEmpty(){return this.min.x=this.min.y=this.min.z=1/0,this.max.x=this.max.y=this.max.z=-1/0,this}isEmpty(){return this.max.x<this.min.x||this.max.y<this.min.y||this.max.z<this.min.z}getCenter(e){return this.isEmpty()?e.set(0,0,0):e.addVectors(this.min,this.max).multiplyScalar(.5)}getSize(e){return this.isEmpty()?e.set(0,0,0):e.subVectors(this.max,this.min)}expandByPoint(e){return this.min.min(e),this.max.max(e),this}expandByVector(e){return this.min.sub(e),this.max.add(e),this}expandByScalar(e){return this.min.addScalar(-e),this.max.addScalar(e),this}expandByObject(e,t=!1){e.updateWorldMatrix(!1,!1);let n=e.geometry;if(n!==void 0){let s=n.getAttribute("position");if(t===!0&&s!==void 0&&e.isInstancedMesh!==!0&&e.isBatchedMesh!==!0)for(let r=0,o=s.count;r<o;r++)e.isMesh===!0?e.getVertexPosition(r,jn):jn.fromBufferAttribute(s,r),jn.applyMatrix4(e.matrixWorld),this.expandByPoint(jn);else e.boundingBox!==void 0?(e.boundingBox===null&&e.computeBoundingBox(),jl.copy(e.boundingBox)):(n.boundingBox===null&&n.computeBoundingBox(),jl.copy(n.boundingBox)),jl.applyMatrix4(e.matrixWorld),this.union(jl)}let i=e.children;for(let s=0,r=i.length;s<r;s++)this.expandByObject(i[s],t);return this}containsPoint(e){return e.x>=this.min.x&&e.x<=this.max.x&&e.y>=this.min.y&&e.y<=this.max.y&&e.z>=this.min.z&&e.z<=this.max.z}containsBox(e){return this.min.x<=e.min.x&&e.max.x<=this.max.x&&this.min.y<=e.min.y&&e.max.y<=this.max.y&&this.min.z<=e.min.z&&e.max.z<=this.max.z}getParameter(e,t){return t.set((e.x-this.min.x)/(this.max.x-this.min.x),(e.y-this.min.y)/(this.max.y-this.min.y),(e.z-this.min.z)/(this.max.z-this.min.z))}intersectsBox(e){return e.max.x>=this.min.x&&e.min.x<=this.max.x&&e.max.y>=this.min.y&&e.min.y<=this.max.y&&e.max.z>=this.min.z&&e.min.z<=this.max.z}intersectsSphere(e){return e.isEmpty()?!1:(this.clampPoint(e.center,jn),jn.distanceToSquared(e.center)<=e.radius*e.radius)}intersectsPlane(e){let t,n;return e.normal.x>0?(t=e.normal.x*this.min.x,n=e.normal.x*this.max.x):(t=e.normal.x*this.max.x,n=e.normal.x*this.min.x),e.normal.y>0?(t+=e.normal.y*this.min.y,n+=e.normal.y*this.max.y):(t+=e.normal.y*this.max.y,n+=e.normal.y*this.min.y),e.normal.z>0?(t+=e.normal.z*this.min.z,n+=e.normal.z*this.max.z):(t+=e.normal.z*this.max.z,n+=e.normal.z*this.min.z),t<=-e.constant&&n>=-e.constant}intersectsTriangle(e){if(this.isEmpty()||(this.getCenter(zr),Ql.subVectors(this.max,zr),Ps.subVectors(e.a,zr),Ds.subVectors(e.b,zr),Fs.subVectors(e.c,zr),!uh(OM,Ps,Ds,Fs,Ql)))return!1;ai.subVectors(Ds,Ps),ii.subVectors(Fs,Ds),Oi.subVectors(Ps,Fs);let t=[0,-ai.z,ai.y,0,-ii.z,ii.y,0,-Oi.z,Oi.y,ai.z,0,-ai.x,ii.z,0,-ii.x,Oi.z,0,-Oi.x,-ai.y,ai.x,0,-ii.y,ii.x,0,-Oi.y,Oi.x,0];return uh(t,Ps,Ds,Fs,Ql)?(eu.crossVectors(ai,ii),t=[eu.x,eu.y,eu.z],uh(t,Ps,Ds,Fs,Ql)):!1}clampPoint(e,t){return t.copy(e).clamp(this.min,this.max)}distanceToPoint(e){return this.clampPoint(e,jn).distanceTo(e)}getBoundingSphere(e){return this.isEmpty()?e.makeEmpty():(this.getCenter(e.center),e.radius=this.getSize(jn).length()*.5),e}intersect(e){return this.min.max(e.min),this.max.min(e.max),this.isEmpty()&&this.makeEmpty(),this}union(e){return this.min.min(e.min),this.max.max(e.max),this}applyMatrix4(e){return this.isEmpty()?this:(Ta[0].set(this.min.x,this.min.y,this.min.z).applyMatrix4(e),Ta[1].set(this.min.x,this.min.y,this.max.z).applyMatrix4(e),Ta[2].set(this.min.x,this.max.y,this.min.z).applyMatrix4(e),Ta[3].set(this.min.x,this.max.y,this.max.z).applyMatrix4(e),Ta[4].set(this.max.x,this.min.y,this.min.z).applyMatrix4(e),Ta[5].set(this.max.x,this.min.y,this.max.z).applyMatrix4(e),Ta[6].set(this.max.x,this.max.y,this.min.z).applyMatrix4(e),Ta[7].set(this.max.x,this.max.y,this.max.z).applyMatrix4(e),this.setFromPoints(Ta),this)}translate(e){return this.min.add(e),this.max.add(e),this}equals(e){return e.min.equals(this.min)&&e.max.equals(this.max)}toJSON(){return{min:this.min.toArray(),max:this.max.toArray()}}fromJSON(e){return this.min.fromArray(e.min),this.max.fromArray(e.max),this}},Ta=[new T,new T,new T,new T,new T,new T,new T,new T],jn=new T,jl=new fn,Ps=new T,Ds=new T,Fs=new T,ai=new T,ii=new T,Oi=new T,zr=new T,Ql=new T,eu=new T,Ni=new T,OM=[1,0,0,0,1,0,0,0,1];function uh(a,e,t,n,i){for(let s=0,r=a.length-3;s<=r;s+=3){Ni.fromArray(a,s);let o=i.x*Math.abs(Ni.x)+i.y*Math.abs(Ni.y)+i.z*Math.abs(Ni.z),l=e.dot(Ni),u=t.dot(Ni),c=n.dot(Ni);if(Math.max(-Math.max(l,u,c),Math.min(l,u,c))>o)return!1}return!0}var Nt=new T,tu=new _e,NM=0,Ut=class extends ea{constructor(e,t,n=!1){if(super(),Array.isArray(e))throw new TypeError("THREE.BufferAttribute: array should be a Typed Array.");this.isBufferAttribute=!0,Object.defineProperty(this,"id",{value:NM++}),this.name="",this.array=e,this.itemSize=t,this.count=e!==void 0?e.length/t:0,this.normalized=n,this.usage=sp,this.updateRanges=[],this.gpuType=rn,this.version=0,this._normalizationScale=e!==void 0?Wc(e):void 0}onUploadCallback(){}set needsUpdate(e){e===!0&&this.version++}setUsage(e){return this.usage=e,this}addUpdateRange(e,t){this.updateRanges.push({start:e,count:t})}clearUpdateRanges(){this.updateRanges.length=0}copy(e){return this.name=e.name,this.array=new e.array.constructor(e.array),this.itemSize=e.itemSize,this.count=e.count,this.normalized=e.normalized,this.usage=e.usage,this.gpuType=e.gpuType,this._normalizationScale=e._normalizationScale,this}copyAt(e,t,n){e*=this.itemSize,n*=t.itemSize;for(let i=0,s=this.itemSize;i<s;i++)this.array[e+i]=t.array[n+i];return this}copyArray(e){return this.array.set(e),this}applyMatrix3(e){if(this.itemSize===2)for(let t=0,n=this.count;t<n;t++)tu.fromBufferAttribute(this,t),tu.applyMatrix3(e),this.setXY(t,tu.x,tu.y);else if(this.itemSize===3)for(let t=0,n=this.count;t<n;t++)Nt.fromBufferAttribute(this,t),Nt.applyMatrix3(e),this.setXYZ(t,Nt.x,Nt.y,Nt.z);return this}applyMatrix4(e){for(let t=0,n=this.count;t<n;t++)Nt.fromBufferAttribute(this,t),Nt.applyMatrix4(e),this.setXYZ(t,Nt.x,Nt.y,Nt.z);return this}applyNormalMatrix(e){for(let t=0,n=this.count;t<n;t++)Nt.fromBufferAttribute(this,t),Nt.applyNormalMatrix(e),this.setXYZ(t,Nt.x,Nt.y,Nt.z);return this}transformDirection(e){for(let t=0,n=this.count;t<n;t++)Nt.fromBufferAttribute(this,t),Nt.transformDirection(e),this.setXYZ(t,Nt.x,Nt.y,Nt.z);return this}set(e,t=0){return this.array.set(e,t),this}getComponent(e,t){let n=this.array[e*this.itemSize+t];return this.normalized&&(n=this._denormalize(n)),n}setComponent(e,t,n){return this.normalized&&(n=this._normalize(n)),this.array[e*this.itemSize+t]=n,this}getX(e){let t=this.array[e*this.itemSize];return this.normalized&&(t=this._denormalize(t)),t}setX(e,t){return this.normalized&&(t=this._normalize(t)),this.array[e*this.itemSize]=t,this}getY(e){let t=this.array[e*this.itemSize+1];return this.normalized&&(t=this._denormalize(t)),t}setY(e,t){return this.normalized&&(t=this._normalize(t)),this.array[e*this.itemSize+1]=t,this}getZ(e){let t=this.array[e*this.itemSize+2];return this.normalized&&(t=this._denormalize(t)),t}setZ(e,t){return this.normalized&&(t=this._normalize(t)),this.array[e*this.itemSize+2]=t,this}getW(e){let t=this.array[e*this.itemSize+3];return this.normalized&&(t=this._denormalize(t)),t}setW(e,t){return this.normalized&&(t=this._normalize(t)),this.array[e*this.itemSize+3]=t,this}setXY(e,t,n){return e*=this.itemSize,this.normalized&&(t=this._normalize(t),n=this._normalize(n)),this.array[e+0]=t,this.array[e+1]=n,this}setXYZ(e,t,n,i){return e*=this.itemSize,this.normalized&&(t=this._normalize(t),n=this._normalize(n),i=this._normalize(i)),this.array[e+0]=t,this.array[e+1]=n,this.array[e+2]=i,this}setXYZW(e,t,n,i,s){return e*=this.itemSize,this.normalized&&(t=this._normalize(t),n=this._normalize(n),i=this._normalize(i),s=this._normalize(s)),this.array[e+0]=t,this.array[e+1]=n,this.array[e+2]=i,this.array[e+3]=s,this}onUpload(e){return this.onUploadCallback=e,this}clone(){return new this.constructor(this.array,this.itemSize).copy(this)}toJSON(){let e={itemSize:this.itemSize,type:this.array.constructor.name,array:Array.from(this.array),normalized:this.normalized};return e.name=this.name,e.usage=this.usage,e.gpuType=this.gpuType,e}dispose(){this.dispatchEvent({type:"dispose"})}_denormalize(e){let t=this._normalizationScale;return t!==void 0?Math.max(e/t,-1):lp(e,this.array)}_normalize(e){let t=this._normalizationScale;return t!==void 0?Math.round(e*t):up(e,this.array)}};var er=class extends Ut{constructor(e,t,n){super(new Uint16Array(e),t,n)}};var tr=class extends Ut{constructor(e,t,n){super(new Uint32Array(e),t,n)}};var at=class extends Ut{constructor(e,t,n){super(new Float32Array(e),t,n)}},UM=new fn,Gr=new T,ch=new T,an=class{constructor(e=new T,t=-1){this.isSphere=!0,this.center=e,this.radius=t}set(e,t){return this.center.copy(e),this.radius=t,this}setFromPoints(e,t){let n=this.center;t!==void 0?n.copy(t):UM.setFromPoints(e).getCenter(n);let i=0;for(let s=0,r=e.length;s<r;s++)i=Math.max(i,n.distanceToSquared(e[s]));return this.radius=Math.sqrt(i),this}copy(e){return this.center.copy(e.center),this.radius=e.radius,this}isEmpty(){return this.radius<0}makeEmpty(){return this.center.set(0,0,0),this.radius=-1,this}containsPoint(e){return this.radius>=0&&e.distanceToSquared(this.center)<=this.radius*this.radius}distanceToPoint(e){return e.distanceTo(this.center)-this.radius}intersectsSphere(e){if(this.isEmpty()||e.isEmpty())return!1;let t=this.radius+e.radius;return e.center.distanceToSquared(this.center)<=t*t}intersectsBox(e){return e.intersectsSphere(this)}intersectsPlane(e){return Math.abs(e.distanceToPoint(this.center))<=this.radius}clampPoint(e,t){let n=this.center.distanceToSquared(e);return t.copy(e),n>this.radius*this.radius&&(t.sub(this.center).normalize(),t.multiplyScalar(this.radius).add(this.center)),t}getBoundingBox(e){return this.isEmpty()?(e.makeEmpty(),e):(e.set(this.center,this.center),e.expandByScalar(this.radius),e)}applyMatrix4(e){return this.center.applyMatrix4(e),this.radius=this.radius*e.getMaxScaleOnAxis(),this}translate(e){return this.center.add(e),this}expandByPoint(e){if(this.isEmpty())return this.center.copy(e),this.radius=0,this;Gr.subVectors(e,this.center);let t=Gr.lengthSq();if(t>this.radius*this.radius){let n=Math.sqrt(t),i=(n-this.radius)*.5;this.center.addScaledVector(Gr,i/n),this.radius+=i}return this}union(e){return e.isEmpty()?this:this.isEmpty()?(this.copy(e),this):(this.center.equals(e.center)===!0?this.radius=Math.max(this.radius,e.radius):(ch.subVectors(e.center,this.center).setLength(e.radius),this.expandByPoint(Gr.copy(e.center).add(ch)),this.expandByPoint(Gr.copy(e.center).sub(ch))),this)}equals(e){return e.center.equals(this.center)&&e.radius===this.radius}clone(){return new this.constructor().copy(this)}toJSON(){return{radius:this.radius,center:this.center.toArray()}}fromJSON(e){return this.radius=e.radius,this.center.fromArray(e.center),this}},BM=0,Dn=new Oe,dh=new it,Os=new T,An=new fn,Vr=new fn,ra=new T,nu=new T,au=new T,mt=class a extends ea{constructor(){super(),this.isBufferGeometry=!0,Object.defineProperty(this,"id",{value:BM++}),this.uuid=Sa(),this.name="",this.type="BufferGeometry",this.index=null,this.indirect=null,this.indirectOffset=0,this.attributes={},this.morphAttributes={},this.morphTargetsRelative=!1,this.groups=[],this.boundingBox=null,this.boundingSphere=null,this.drawRange={start:0,count:1/0},this.userData={},this._transformed=!1}getIndex(){return this.index}setIndex(e){return Array.isArray(e)?this.index=new(oM(e)?tr:er)(e,1):this.index=e,this}setIndirect(e,t=0){return this.indirect=e,this.indirectOffset=t,this}getIndirect(){return this.indirect}getAttribute(e){return this.attributes[e]}setAttribute(e,t){return this.attributes[e]=t,this}deleteAttribute(e){return delete this.attributes[e],this}hasAttribute(e){return this.attributes[e]!==void 0}addGroup(e,t,n=0){this.groups.push({start:e,count:t,materialIndex:n})}clearGroups(){this.groups=[]}setDrawRange(e,t){this.drawRange.start=e,this.drawRange.count=t}applyMatrix4(e){let t=this.attributes.position;t!==void 0&&(t.applyMatrix4(e),t.needsUpdate=!0);let n=this.attributes.normal;if(n!==void 0){let s=new Ne().getNormalMatrix(e);n.applyNormalMatrix(s),n.needsUpdate=!0}let i=this.attributes.tangent;return i!==void 0&&(i.transformDirection(e),i.needsUpdate=!0),this.boundingBox!==null&&this.computeBoundingBox(),this.boundingSphere!==null&&this.computeBoundingSphere(),this._transformed=!0,this}applyQuaternion(e){return Dn.makeRotationFromQuaternion(e),this.applyMatrix4(Dn),this}rotateX(e){return Dn.makeRotationX(e),this.applyMatrix4(Dn),this}rotateY(e){return Dn.makeRotationY(e),this.applyMatrix4(Dn),this}rotateZ(e){return Dn.makeRotationZ(e),this.applyMatrix4(Dn),this}translate(e,t,n){return Dn.makeTranslation(e,t,n),this.applyMatrix4(Dn),this}scale(e,t,n){return Dn.makeScale(e,t,n),this.applyMatrix4(Dn),this}lookAt(e){return dh.lookAt(e),dh.updateMatrix(),this.applyMatrix4(dh.matrix),this}center(){return this.computeBoundingBox(),this.boundingBox.getCenter(Os).negate(),this.translate(Os.x,Os.y,Os.z),this}setFromPoints(e){let t=this.getAttribute("position");if(t===void 0){let n=[];for(let i=0,s=e.length;i<s;i++){let r=e[i];n.push(r.x,r.y,r.z||0)}this.setAttribute("position",new at(n,3))}else{let n=Math.min(e.length,t.count);for(let i=0;i<n;i++){let s=e[i];t.setXYZ(i,s.x,s.y,s.z||0)}e.length>t.count&&Se("BufferGeometry: Buffer size too small for points data. Use .dispose() and create a new geometry."),t.needsUpdate=!0}return this}computeBoundingBox(){this.boundingBox===null&&(this.boundingBox=new fn);let e=this.attributes.position,t=this.morphAttributes.position;if(e&&e.isGLBufferAttribute){Ee("BufferGeometry.computeBoundingBox(): GLBufferAttribute requires a manual bounding box.",this),this.boundingBox.set(new T(-1/0,-1/0,-1/0),new T(1/0,1/0,1/0));return}if(e!==void 0){if(this.boundingBox.setFromBufferAttribute(e),t)for(let n=0,i=t.length;n<i;n++){let s=t[n];An.setFromBufferAttribute(s),this.morphTargetsRelative?(nu.addVectors(this.boundingBox.min,An.min),au.addVectors(this.boundingBox.max,An.max),this.boundingBox.expandByPoint(nu),this.boundingBox.expandByPoint(au)):(this.boundingBox.expandByPoint(An.min),this.boundingBox.expandByPoint(An.max))}}else this.boundingBox.makeEmpty();(isNaN(this.boundingBox.min.x)||isNaN(this.boundingBox.min.y)||isNaN(this.boundingBox.min.z))&&Ee('BufferGeometry.computeBoundingBox(): Computed min/max have NaN values. The "position" attribute is likely to have NaN values.',this)}computeBoundingSphere(){this.boundingSphere===null&&(this.boundingSphere=new an);let e=this.attributes.position,t=this.morphAttributes.position;if(e&&e.isGLBufferAttribute){Ee("BufferGeometry.computeBoundingSphere(): GLBufferAttribute requires a manual bounding sphere.",this),this.boundingSphere.set(new T,1/0);return}if(e){let n=this.boundingSphere.center;if(An.setFromBufferAttribute(e),t)for(let s=0,r=t.length;s<r;s++){let o=t[s];Vr.setFromBufferAttribute(o),this.morphTargetsRelative?(nu.addVectors(An.min,Vr.min),au.addVectors(An.max,Vr.max),An.expandByPoint(nu),An.expandByPoint(au)):(An.expandByPoint(Vr.min),An.expandByPoint(Vr.max))}An.getCenter(n);let i=0;for(let s=0,r=e.count;s<r;s++)ra.fromBufferAttribute(e,s),i=Math.max(i,n.distanceToSquared(ra));if(t)for(let s=0,r=t.length;s<r;s++){let o=t[s],l=this.morphTargetsRelative;for(let u=0,c=o.count;u<c;u++)ra.fromBufferAttribute(o,u),l&&(Os.fromBufferAttribute(e,u),ra.add(Os)),i=Math.max(i,n.distanceToSquared(ra))}this.boundingSphere.radius=Math.sqrt(i),isNaN(this.boundingSphere.radius)&&Ee('BufferGeometry.computeBoundingSphere(): Computed radius is NaN. The "position" attribute is likely to have NaN values.',this)}}computeTangents(){let e=this.index,t=this.attributes;if(e===null||t.position===void 0||t.normal===void 0||t.uv===void 0){Ee("BufferGeometry: .computeTangents() failed. Missing required attributes (index, position, normal or uv)");return}let n=t.position,i=t.normal,s=t.uv,r=this.getAttribute("tangent");(r===void 0||r.count!==n.count)&&(r=new Ut(new Float32Array(4*n.count),4),this.setAttribute("tangent",r));let o=[],l=[],u=new Uint8Array(n.count);for(let F=0;F<n.count;F++)o[F]=new T,l[F]=new T;let c=new T,d=new T,f=new T,h=new _e,m=new _e,_=new _e,g=new T,p=new T;function S(F,C,N){u[F]=u[C]=u[N]=1,c.fromBufferAttribute(n,F),d.fromBufferAttribute(n,C),f.fromBufferAttribute(n,N),h.fromBufferAttribute(s,F),m.fromBufferAttribute(s,C),_.fromBufferAttribute(s,N),d.sub(c),f.sub(c),m.sub(h),_.sub(h);let U=1/(m.x*_.y-_.x*m.y);isFinite(U)&&(g.copy(d).multiplyScalar(_.y).addScaledVector(f,-m.y).multiplyScalar(U),p.copy(f).multiplyScalar(m.x).addScaledVector(d,-_.x).multiplyScalar(U),o[F].add(g),o[C].add(g),o[N].add(g),l[F].add(p),l[C].add(p),l[N].add(p))}let I=this.groups;I.length===0&&(I=[{start:0,count:e.count}]);for(let F=0,C=I.length;F<C;++F){let N=I[F],U=N.start,D=N.count;for(let H=U,W=Math.min(e.count,U+D);H<W;H+=3)S(e.getX(H+0),e.getX(H+1),e.getX(H+2))}let b=new T,w=new T,L=new T,x=new T;function M(F){L.fromBufferAttribute(i,F),x.copy(L);let C=o[F];b.copy(C),b.sub(L.multiplyScalar(L.dot(C))).normalize(),b.lengthSq()===0&&(Math.abs(x.x)<.9?b.set(1,0,0):b.set(0,1,0),b.crossVectors(x,b).normalize()),w.crossVectors(x,C);let U=w.dot(l[F])<0?-1:1;r.setXYZW(F,b.x,b.y,b.z,U)}for(let F=0,C=n.count;F<C;++F)u[F]&&M(F);this._transformed=!0}computeVertexNormals(){let e=this.index,t=this.getAttribute("position");if(t!==void 0){let n=this.getAttribute("normal");if(n===void 0||n.count!==t.count)n=new Ut(new Float32Array(t.count*3),3),this.setAttribute("normal",n);else for(let f=0,h=n.count;f<h;f++)n.setXYZ(f,0,0,0);let i=new T,s=new T,r=new T,o=new T,l=new T,u=new T,c=new T,d=new T;if(e)for(let f=0,h=e.count;f<h;f+=3){let m=e.getX(f+0),_=e.getX(f+1),g=e.getX(f+2);i.fromBufferAttribute(t,m),s.fromBufferAttribute(t,_),r.fromBufferAttribute(t,g),c.subVectors(r,s),d.subVectors(i,s),c.cross(d),o.fromBufferAttribute(n,m),l.fromBufferAttribute(n,_),u.fromBufferAttribute(n,g),o.add(c),l.add(c),u.add(c),n.setXYZ(m,o.x,o.y,o.z),n.setXYZ(_,l.x,l.y,l.z),n.setXYZ(g,u.x,u.y,u.z)}else for(let f=0,h=t.count;f<h;f+=3)i.fromBufferAttribute(t,f+0),s.fromBufferAttribute(t,f+1),r.fromBufferAttribute(t,f+2),c.subVectors(r,s),d.subVectors(i,s),c.cross(d),n.setXYZ(f+0,c.x,c.y,c.z),n.setXYZ(f+1,c.x,c.y,c.z),n.setXYZ(f+2,c.x,c.y,c.z);this.normalizeNormals(),n.needsUpdate=!0}}normalizeNormals(){let e=this.attributes.normal;for(let t=0,n=e.count;t<n;t++)ra.fromBufferAttribute(e,t),ra.normalize(),e.setXYZ(t,ra.x,ra.y,ra.z)}toNonIndexed(){function e(o,l){let u=o.array,c=o.itemSize,d=o.normalized,f=new u.constructor(l.length*c),h=0,m=0;for(let _=0,g=l.length;_<g;_++){o.isInterleavedBufferAttribute?h=l[_]*o.data.stride+o.offset:h=l[_]*c;for(let p=0;p<c;p++)f[m++]=u[h++]}return new Ut(f,c,d)}if(this.index===null)return Se("BufferGeometry.toNonIndexed(): BufferGeometry is already non-indexed."),this;let t=new a,n=this.index.array,i=this.attributes;for(let o in i){let l=i[o],u=e(l,n);t.setAttribute(o,u)}let s=this.morphAttributes;for(let o in s){let l=[],u=s[o];for(let c=0,d=u.length;c<d;c++){let f=u[c],h=e(f,n);l.push(h)}t.morphAttributes[o]=l}t.morphTargetsRelative=this.morphTargetsRelative;let r=this.groups;for(let o=0,l=r.length;o<l;o++){let u=r[o];t.addGroup(u.start,u.count,u.materialIndex)}return t}toJSON(){let e={metadata:{version:4.7,type:"BufferGeometry",generator:"BufferGeometry.toJSON"}};if(e.uuid=this.uuid,e.type=this.parameters!==void 0&&this._transformed===!0?"BufferGeometry":this.type,e.name=this.name,Object.keys(this.userData).length>0&&(e.userData=this.userData),this.parameters!==void 0&&this._transformed!==!0){let l=this.parameters;for(let u in l)l[u]!==void 0&&(e[u]=l[u]);return e}e.data={attributes:{}};let t=this.index;t!==null&&(e.data.index={type:t.array.constructor.name,array:Array.prototype.slice.call(t.array)});let n=this.attributes;for(let l in n){let u=n[l];e.data.attributes[l]=u.toJSON(e.data)}let i={},s=!1;for(let l in this.morphAttributes){let u=this.morphAttributes[l],c=[];for(let d=0,f=u.length;d<f;d++){let h=u[d];c.push(h.toJSON(e.data))}c.length>0&&(i[l]=c,s=!0)}s&&(e.data.morphAttributes=i,e.data.morphTargetsRelative=this.morphTargetsRelative);let r=this.groups;r.length>0&&(e.data.groups=JSON.parse(JSON.stringify(r)));let o=this.boundingSphere;return o!==null&&(e.data.boundingSphere=o.toJSON()),e}clone(){return new this.constructor().copy(this)}copy(e){this.index=null,this.attributes={},this.morphAttributes={},this.groups=[],this.boundingBox=null,this.boundingSphere=null;let t={};this.name=e.name;let n=e.index;n!==null&&this.setIndex(n.clone());let i=e.attributes;for(let u in i){let c=i[u];this.setAttribute(u,c.clone(t))}let s=e.morphAttributes;for(let u in s){let c=[],d=s[u];for(let f=0,h=d.length;f<h;f++)c.push(d[f].clone(t));this.morphAttributes[u]=c}this.morphTargetsRelative=e.morphTargetsRelative;let r=e.groups;for(let u=0,c=r.length;u<c;u++){let d=r[u];this.addGroup(d.start,d.count,d.materialIndex)}let o=e.boundingBox;o!==null&&(this.boundingBox=o.clone());let l=e.boundingSphere;return l!==null&&(this.boundingSphere=l.clone()),this.drawRange.start=e.drawRange.start,this.drawRange.count=e.drawRange.count,this.userData=e.userData,this._transformed=e._transformed,this}dispose(){this.dispatchEvent({type:"dispose"})}},Yi=class{constructor(e,t){this.isInterleavedBuffer=!0,this.array=e,this.stride=t,this.count=e!==void 0?e.length/t:0,this.usage=sp,this.updateRanges=[],this.version=0,this.uuid=Sa()}onUploadCallback(){}set needsUpdate(e){e===!0&&this.version++}setUsage(e){return this.usage=e,this}addUpdateRange(e,t){this.updateRanges.push({start:e,count:t})}clearUpdateRanges(){this.updateRanges.length=0}copy(e){return this.array=new e.array.constructor(e.array),this.count=e.count,this.stride=e.stride,this.usage=e.usage,this}copyAt(e,t,n){e*=this.stride,n*=t.stride;for(let i=0,s=this.stride;i<s;i++)this.array[e+i]=t.array[n+i];return this}set(e,t=0){return this.array.set(e,t),this}clone(e){e.arrayBuffers===void 0&&(e.arrayBuffers={});let t=Xg(this.array);e.arrayBuffers[t]===void 0&&(e.arrayBuffers[t]=this.array.slice(0).buffer);let n=new this.array.constructor(e.arrayBuffers[t]),i=new this.constructor(n,this.stride);return i.setUsage(this.usage),i}onUpload(e){return this.onUploadCallback=e,this}toJSON(e){e.arrayBuffers===void 0&&(e.arrayBuffers={});let t=Xg(this.array);e.arrayBuffers[t]===void 0&&(e.arrayBuffers[t]=Array.from(new Uint32Array(this.array.slice(0).buffer)));let n={uuid:this.uuid,buffer:t,type:this.array.constructor.name,stride:this.stride};return n.usage=this.usage,n}};function Xg(a){return a.buffer._uuid===void 0&&(a.buffer._uuid=Sa()),a.byteOffset===0&&a.byteLength===a.buffer.byteLength?a.buffer._uuid:a.buffer._uuid+":"+a.byteOffset+":"+a.byteLength}var cn=new T,oi=class a{constructor(e,t,n,i=!1){this.isInterleavedBufferAttribute=!0,this.name="",this.data=e,this.itemSize=t,this.offset=n,this.normalized=i,this._normalizationScale=e!==void 0?Wc(e.array):void 0}get count(){return this.data.count}get array(){return this.data.array}set needsUpdate(e){this.data.needsUpdate=e}applyMatrix4(e){for(let t=0,n=this.data.count;t<n;t++)cn.fromBufferAttribute(this,t),cn.applyMatrix4(e),this.setXYZ(t,cn.x,cn.y,cn.z);return this}applyNormalMatrix(e){for(let t=0,n=this.count;t<n;t++)cn.fromBufferAttribute(this,t),cn.applyNormalMatrix(e),this.setXYZ(t,cn.x,cn.y,cn.z);return this}transformDirection(e){for(let t=0,n=this.count;t<n;t++)cn.fromBufferAttribute(this,t),cn.transformDirection(e),this.setXYZ(t,cn.x,cn.y,cn.z);return this}getComponent(e,t){let n=this.array[e*this.data.stride+this.offset+t];return this.normalized&&(n=this._denormalize(n)),n}setComponent(e,t,n){return this.normalized&&(n=this._normalize(n)),this.data.array[e*this.data.stride+this.offset+t]=n,this}setX(e,t){return this.normalized&&(t=this._normalize(t)),this.data.array[e*this.data.stride+this.offset]=t,this}setY(e,t){return this.normalized&&(t=this._normalize(t)),this.data.array[e*this.data.stride+this.offset+1]=t,this}setZ(e,t){return this.normalized&&(t=this._normalize(t)),this.data.array[e*this.data.stride+this.offset+2]=t,this}setW(e,t){return this.normalized&&(t=this._normalize(t)),this.data.array[e*this.data.stride+this.offset+3]=t,this}getX(e){let t=this.data.array[e*this.data.stride+this.offset];return this.normalized&&(t=this._denormalize(t)),t}getY(e){let t=this.data.array[e*this.data.stride+this.offset+1];return this.normalized&&(t=this._denormalize(t)),t}getZ(e){let t=this.data.array[e*this.data.stride+this.offset+2];return this.normalized&&(t=this._denormalize(t)),t}getW(e){let t=this.data.array[e*this.data.stride+this.offset+3];return this.normalized&&(t=this._denormalize(t)),t}setXY(e,t,n){return e=e*this.data.stride+this.offset,this.normalized&&(t=this._normalize(t),n=this._normalize(n)),this.data.array[e+0]=t,this.data.array[e+1]=n,this}setXYZ(e,t,n,i){return e=e*this.data.stride+this.offset,this.normalized&&(t=this._normalize(t),n=this._normalize(n),i=this._normalize(i)),this.data.array[e+0]=t,this.data.array[e+1]=n,this.data.array[e+2]=i,this}setXYZW(e,t,n,i,s){return e=e*this.data.stride+this.offset,this.normalized&&(t=this._normalize(t),n=this._normalize(n),i=this._normalize(i),s=this._normalize(s)),this.data.array[e+0]=t,this.data.array[e+1]=n,this.data.array[e+2]=i,this.data.array[e+3]=s,this}clone(e){if(e===void 0){no("InterleavedBufferAttribute.clone(): Cloning an interleaved buffer attribute will de-interleave buffer data.");let t=[];for(let n=0;n<this.count;n++){let i=n*this.data.stride+this.offset;for(let s=0;s<this.itemSize;s++)t.push(this.data.array[i+s])}return new Ut(new this.array.constructor(t),this.itemSize,this.normalized)}else return e.interleavedBuffers===void 0&&(e.interleavedBuffers={}),e.interleavedBuffers[this.data.uuid]===void 0&&(e.interleavedBuffers[this.data.uuid]=this.data.clone(e)),new a(e.interleavedBuffers[this.data.uuid],this.itemSize,this.offset,this.normalized)}toJSON(e){if(e===void 0){no("InterleavedBufferAttribute.toJSON(): Serializing an interleaved buffer attribute will de-interleave buffer data.");let t=[];for(let n=0;n<this.count;n++){let i=n*this.data.stride+this.offset;for(let s=0;s<this.itemSize;s++)t.push(this.data.array[i+s])}return{itemSize:this.itemSize,type:this.array.constructor.name,array:t,normalized:this.normalized}}else return e.interleavedBuffers===void 0&&(e.interleavedBuffers={}),e.interleavedBuffers[this.data.uuid]===void 0&&(e.interleavedBuffers[this.data.uuid]=this.data.toJSON(e)),{isInterleavedBufferAttribute:!0,itemSize:this.itemSize,data:this.data.uuid,offset:this.offset,normalized:this.normalized}}_denormalize(e){let t=this._normalizationScale;return t!==void 0?Math.max(e/t,-1):lp(e,this.data.array)}_normalize(e){let t=this._normalizationScale;return t!==void 0?Math.round(e*t):up(e,this.data.array)}},fh=new T,kM=new T,HM=new Ne,jt=class{constructor(e=new T(1,0,0),t=0){this.isPlane=!0,this.normal=e,this.constant=t}set(e,t){return this.normal.copy(e),this.constant=t,this}setComponents(e,t,n,i){return this.normal.set(e,t,n),this.constant=i,this}setFromNormalAndCoplanarPoint(e,t){return this.normal.copy(e),this.constant=-t.dot(this.normal),this}setFromCoplanarPoints(e,t,n){let i=fh.subVectors(n,t).cross(kM.subVectors(e,t)).normalize();return this.setFromNormalAndCoplanarPoint(i,e),this}copy(e){return this.normal.copy(e.normal),this.constant=e.constant,this}normalize(){let e=1/this.normal.length();return this.normal.multiplyScalar(e),this.constant*=e,this}negate(){return this.constant*=-1,this.normal.negate(),this}distanceToPoint(e){return this.normal.dot(e)+this.constant}distanceToSphere(e){return this.distanceToPoint(e.center)-e.radius}projectPoint(e,t){return t.copy(e).addScaledVector(this.normal,-this.distanceToPoint(e))}intersectLine(e,t,n=!0){let i=e.delta(fh),s=this.normal.dot(i);if(s===0)return this.distanceToPoint(e.start)===0?t.copy(e.start):null;let r=-(e.start.dot(this.normal)+this.constant)/s;return n===!0&&(r<0||r>1)?null:t.copy(e.start).addScaledVector(i,r)}intersectsLine(e){let t=this.distanceToPoint(e.start),n=this.distanceToPoint(e.end);return t<0&&n>0||n<0&&t>0}intersectsBox(e){return e.intersectsPlane(this)}intersectsSphere(e){return e.intersectsPlane(this)}coplanarPoint(e){return e.copy(this.normal).multiplyScalar(-this.constant)}applyMatrix4(e,t){let n=t||HM.getNormalMatrix(e),i=this.coplanarPoint(fh).applyMatrix4(e),s=this.normal.applyMatrix3(n).normalize();return this.constant=-i.dot(s),this}translate(e){return this.constant-=e.dot(this.normal),this}equals(e){return e.normal.equals(this.normal)&&e.constant===this.constant}clone(){return new this.constructor().copy(this)}toJSON(){return{normal:this.normal.toArray(),constant:this.constant}}fromJSON(e){return this.normal.fromArray(e.normal),this.constant=e.constant,this}},zM=0,sn=class extends ea{constructor(){super(),this.isMaterial=!0,Object.defineProperty(this,"id",{value:zM++}),this.uuid=Sa(),this.name="",this.type="Material",this.blending=fr,this.side=ma,this.vertexColors=!1,this.opacity=1,this.transparent=!1,this.alphaHash=!1,this.blendSrc=kh,this.blendDst=Hh,this.blendEquation=es,this.blendSrcAlpha=null,this.blendDstAlpha=null,this.blendEquationAlpha=null,this.blendColor=new we(0,0,0),this.blendAlpha=0,this.depthFunc=qs,this.depthTest=!0,this.depthWrite=!0,this.stencilWriteMask=255,this.stencilFunc=t0,this.stencilRef=0,this.stencilFuncMask=255,this.stencilFail=Pu,this.stencilZFail=Pu,this.stencilZPass=Pu,this.stencilWrite=!1,this.clippingPlanes=null,this.clipIntersection=!1,this.clipShadows=!1,this.shadowSide=null,this.colorWrite=!0,this.precision=null,this.polygonOffset=!1,this.polygonOffsetFactor=0,this.polygonOffsetUnits=0,this.dithering=!1,this.alphaToCoverage=!1,this.premultipliedAlpha=!1,this.forceSinglePass=!1,this.allowOverride=!0,this.visible=!0,this.toneMapped=!0,this.userData={},this.version=0,this._alphaTest=0}get alphaTest(){return this._alphaTest}set alphaTest(e){this._alphaTest>0!=e>0&&this.version++,this._alphaTest=e}onBeforeRender(){}onBeforeCompile(){}customProgramCacheKey(){return this.onBeforeCompile.toString()}setValues(e){if(e!==void 0)for(let t in e){let n=e[t];if(n===void 0){Se(`Material: parameter '${t}' has value of undefined.`);continue}let i=this[t];if(i===void 0){Se(`Material: '${t}' is not a property of THREE.${this.type}.`);continue}i&&i.isColor?i.set(n):i&&i.isVector2&&n&&n.isVector2||i&&i.isEuler&&n&&n.isEuler||i&&i.isVector3&&n&&n.isVector3?i.copy(n):this[t]=n}}toJSON(e){let t=e===void 0||typeof e=="string";t&&(e={textures:{},images:{}});let n={metadata:{version:4.7,type:"Material",generator:"Material.toJSON"}};n.uuid=this.uuid,n.type=this.type,n.blending=this.blending,n.side=this.side,n.shadowSide=this.shadowSide,n.vertexColors=this.vertexColors,n.opacity=this.opacity,n.transparent=this.transparent,n.blendSrc=this.blendSrc,n.blendDst=this.blendDst,n.blendEquation=this.blendEquation,n.blendSrcAlpha=this.blendSrcAlpha,n.blendDstAlpha=this.blendDstAlpha,n.blendEquationAlpha=this.blendEquationAlpha,n.blendColor=this.blendColor.getHex(),n.blendAlpha=this.blendAlpha,n.depthFunc=this.depthFunc,n.depthTest=this.depthTest,n.depthWrite=this.depthWrite,n.colorWrite=this.colorWrite,n.clipIntersection=this.clipIntersection,n.clipShadows=this.clipShadows,n.stencilWriteMask=this.stencilWriteMask,n.stencilFunc=this.stencilFunc,n.stencilRef=this.stencilRef,n.stencilFuncMask=this.stencilFuncMask,n.stencilFail=this.stencilFail,n.stencilZFail=this.stencilZFail,n.stencilZPass=this.stencilZPass,n.stencilWrite=this.stencilWrite,n.polygonOffset=this.polygonOffset,n.polygonOffsetFactor=this.polygonOffsetFactor,n.polygonOffsetUnits=this.polygonOffsetUnits,n.dithering=this.dithering,n.alphaTest=this.alphaTest,n.alphaHash=this.alphaHash,n.alphaToCoverage=this.alphaToCoverage,n.premultipliedAlpha=this.premultipliedAlpha,n.forceSinglePass=this.forceSinglePass,n.allowOverride=this.allowOverride,n.visible=this.visible,n.toneMapped=this.toneMapped,n.name=this.name,this.color&&this.color.isColor&&(n.color=this.color.getHex()),this.roughness!==void 0&&(n.roughness=this.roughness),this.metalness!==void 0&&(n.metalness=this.metalness),this.sheen!==void 0&&(n.sheen=this.sheen),this.sheenColor&&this.sheenColor.isColor&&(n.sheenColor=this.sheenColor.getHex()),this.sheenRoughness!==void 0&&(n.sheenRoughness=this.sheenRoughness),this.emissive&&this.emissive.isColor&&(n.emissive=this.emissive.getHex()),this.emissiveIntensity!==void 0&&(n.emissiveIntensity=this.emissiveIntensity),this.specular&&this.specular.isColor&&(n.specular=this.specular.getHex()),this.specularIntensity!==void 0&&(n.specularIntensity=this.specularIntensity),this.specularColor&&this.specularColor.isColor&&(n.specularColor=this.specularColor.getHex()),this.shininess!==void 0&&(n.shininess=this.shininess),this.clearcoat!==void 0&&(n.clearcoat=this.clearcoat),this.clearcoatRoughness!==void 0&&(n.clearcoatRoughness=this.clearcoatRoughness),this.diffuseRoughness!==void 0&&(n.diffuseRoughness=this.diffuseRoughness),this.diffuseRoughnessMap&&this.diffuseRoughnessMap.isTexture&&(n.diffuseRoughnessMap=this.diffuseRoughnessMap.toJSON(e).uuid),this.clearcoatMap&&this.clearcoatMap.isTexture&&(n.clearcoatMap=this.clearcoatMap.toJSON(e).uuid),this.clearcoatRoughnessMap&&this.clearcoatRoughnessMap.isTexture&&(n.clearcoatRoughnessMap=this.clearcoatRoughnessMap.toJSON(e).uuid),this.clearcoatNormalMap&&this.clearcoatNormalMap.isTexture&&(n.clearcoatNormalMap=this.clearcoatNormalMap.toJSON(e).uuid,n.clearcoatNormalScale=this.clearcoatNormalScale.toArray()),this.sheenColorMap&&this.sheenColorMap.isTexture&&(n.sheenColorMap=this.sheenColorMap.toJSON(e).uuid),this.sheenRoughnessMap&&this.sheenRoughnessMap.isTexture&&(n.sheenRoughnessMap=this.sheenRoughnessMap.toJSON(e).uuid),this.dispersion!==void 0&&(n.dispersion=this.dispersion),this.retroreflectivity!==void 0&&(n.retroreflectivity=this.retroreflectivity),this.iridescence!==void 0&&(n.iridescence=this.iridescence),this.iridescenceIOR!==void 0&&(n.iridescenceIOR=this.iridescenceIOR),this.iridescenceThicknessMinimum!==void 0&&(n.iridescenceThicknessMinimum=this.iridescenceThicknessMinimum),this.iridescenceThicknessMaximum!==void 0&&(n.iridescenceThicknessMaximum=this.iridescenceThicknessMaximum),this.iridescenceMap&&this.iridescenceMap.isTexture&&(n.iridescenceMap=this.iridescenceMap.toJSON(e).uuid),this.iridescenceThicknessMap&&this.iridescenceThicknessMap.isTexture&&(n.iridescenceThicknessMap=this.iridescenceThicknessMap.toJSON(e).uuid),this.anisotropy!==void 0&&(n.anisotropy=this.anisotropy),this.anisotropyRotation!==void 0&&(n.anisotropyRotation=this.anisotropyRotation),this.anisotropyMap&&this.anisotropyMap.isTexture&&(n.anisotropyMap=this.anisotropyMap.toJSON(e).uuid),this.map&&this.map.isTexture&&(n.map=this.map.toJSON(e).uuid),this.matcap&&this.matcap.isTexture&&(n.matcap=this.matcap.toJSON(e).uuid),this.alphaMap&&this.alphaMap.isTexture&&(n.alphaMap=this.alphaMap.toJSON(e).uuid),this.lightMap&&this.lightMap.isTexture&&(n.lightMap=this.lightMap.toJSON(e).uuid,n.lightMapIntensity=this.lightMapIntensity),this.aoMap&&this.aoMap.isTexture&&(n.aoMap=this.aoMap.toJSON(e).uuid,n.aoMapIntensity=this.aoMapIntensity),this.bumpMap&&this.bumpMap.isTexture&&(n.bumpMap=this.bumpMap.toJSON(e).uuid,n.bumpScale=this.bumpScale),this.normalMap&&this.normalMap.isTexture&&(n.normalMap=this.normalMap.toJSON(e).uuid,n.normalMapType=this.normalMapType,n.normalScale=this.normalScale.toArray()),this.displacementMap&&this.displacementMap.isTexture&&(n.displacementMap=this.displacementMap.toJSON(e).uuid,n.displacementScale=this.displacementScale,n.displacementBias=this.displacementBias),this.roughnessMap&&this.roughnessMap.isTexture&&(n.roughnessMap=this.roughnessMap.toJSON(e).uuid),this.metalnessMap&&this.metalnessMap.isTexture&&(n.metalnessMap=this.metalnessMap.toJSON(e).uuid),this.emissiveMap&&this.emissiveMap.isTexture&&(n.emissiveMap=this.emissiveMap.toJSON(e).uuid),this.specularMap&&this.specularMap.isTexture&&(n.specularMap=this.specularMap.toJSON(e).uuid),this.specularIntensityMap&&this.specularIntensityMap.isTexture&&(n.specularIntensityMap=this.specularIntensityMap.toJSON(e).uuid),this.specularColorMap&&this.specularColorMap.isTexture&&(n.specularColorMap=this.specularColorMap.toJSON(e).uuid),this.envMap&&this.envMap.isTexture&&(n.envMap=this.envMap.toJSON(e).uuid,this.combine!==void 0&&(n.combine=this.combine)),this.envMapRotation!==void 0&&(n.envMapRotation=this.envMapRotation.toArray()),this.envMapIntensity!==void 0&&(n.envMapIntensity=this.envMapIntensity),this.reflectivity!==void 0&&(n.reflectivity=this.reflectivity),this.refractionRatio!==void 0&&(n.refractionRatio=this.refractionRatio),this.gradientMap&&this.gradientMap.isTexture&&(n.gradientMap=this.gradientMap.toJSON(e).uuid),this.transmission!==void 0&&(n.transmission=this.transmission),this.transmissionMap&&this.transmissionMap.isTexture&&(n.transmissionMap=this.transmissionMap.toJSON(e).uuid),this.thickness!==void 0&&(n.thickness=this.thickness),this.thicknessMap&&this.thicknessMap.isTexture&&(n.thicknessMap=this.thicknessMap.toJSON(e).uuid),this.attenuationDistance!==void 0&&(n.attenuationDistance=this.attenuationDistance),this.attenuationColor!==void 0&&(n.attenuationColor=this.attenuationColor.getHex()),this.size!==void 0&&(n.size=this.size),this.sizeAttenuation!==void 0&&(n.sizeAttenuation=this.sizeAttenuation),Array.isArray(this.clippingPlanes)&&this.clippingPlanes.length>0&&(n.clippingPlanes=this.clippingPlanes.map(s=>s.toJSON())),this.rotation!==void 0&&(n.rotation=this.rotation),this.depthPacking!==void 0&&(n.depthPacking=this.depthPacking),this.linewidth!==void 0&&(n.linewidth=this.linewidth),this.linecap!==void 0&&(n.linecap=this.linecap),this.linejoin!==void 0&&(n.linejoin=this.linejoin),this.dashSize!==void 0&&(n.dashSize=this.dashSize),this.gapSize!==void 0&&(n.gapSize=this.gapSize),this.scale!==void 0&&(n.scale=this.scale),this.wireframe!==void 0&&(n.wireframe=this.wireframe),this.wireframeLinewidth!==void 0&&(n.wireframeLinewidth=this.wireframeLinewidth),this.wireframeLinecap!==void 0&&(n.wireframeLinecap=this.wireframeLinecap),this.wireframeLinejoin!==void 0&&(n.wireframeLinejoin=this.wireframeLinejoin),this.flatShading!==void 0&&(n.flatShading=this.flatShading),this.fog!==void 0&&(n.fog=this.fog),Object.keys(this.userData).length>0&&(n.userData=this.userData);function i(s){let r=[];for(let o in s){let l=s[o];delete l.metadata,r.push(l)}return r}if(t){let s=i(e.textures),r=i(e.images);s.length>0&&(n.textures=s),r.length>0&&(n.images=r)}return n}fromJSON(e,t){if(e.uuid!==void 0&&(this.uuid=e.uuid),e.name!==void 0&&(this.name=e.name),e.color!==void 0&&this.color!==void 0&&this.color.setHex(e.color),e.roughness!==void 0&&(this.roughness=e.roughness),e.metalness!==void 0&&(this.metalness=e.metalness),e.sheen!==void 0&&(this.sheen=e.sheen),e.sheenColor!==void 0&&(this.sheenColor=new we().setHex(e.sheenColor)),e.sheenRoughness!==void 0&&(this.sheenRoughness=e.sheenRoughness),e.emissive!==void 0&&this.emissive!==void 0&&this.emissive.setHex(e.emissive),e.specular!==void 0&&this.specular!==void 0&&this.specular.setHex(e.specular),e.specularIntensity!==void 0&&(this.specularIntensity=e.specularIntensity),e.specularColor!==void 0&&this.specularColor!==void 0&&this.specularColor.setHex(e.specularColor),e.shininess!==void 0&&(this.shininess=e.shininess),e.clearcoat!==void 0&&(this.clearcoat=e.clearcoat),e.clearcoatRoughness!==void 0&&(this.clearcoatRoughness=e.clearcoatRoughness),e.diffuseRoughness!==void 0&&(this.diffuseRoughness=e.diffuseRoughness),e.dispersion!==void 0&&(this.dispersion=e.dispersion),e.retroreflectivity!==void 0&&(this.retroreflectivity=e.retroreflectivity),e.iridescence!==void 0&&(this.iridescence=e.iridescence),e.iridescenceIOR!==void 0&&(this.iridescenceIOR=e.iridescenceIOR),e.iridescenceThicknessMinimum!==void 0&&(this.iridescenceThicknessMinimum=e.iridescenceThicknessMinimum),e.iridescenceThicknessMaximum!==void 0&&(this.iridescenceThicknessMaximum=e.iridescenceThicknessMaximum),e.iridescenceThicknessRange!==void 0&&(this.iridescenceThicknessMinimum=e.iridescenceThicknessRange[0],this.iridescenceThicknessMaximum=e.iridescenceThicknessRange[1]),e.transmission!==void 0&&(this.transmission=e.transmission),e.thickness!==void 0&&(this.thickness=e.thickness),e.attenuationDistance!==void 0&&(this.attenuationDistance=e.attenuationDistance===null?1/0:e.attenuationDistance),e.attenuationColor!==void 0&&this.attenuationColor!==void 0&&this.attenuationColor.setHex(e.attenuationColor),e.anisotropy!==void 0&&(this.anisotropy=e.anisotropy),e.anisotropyRotation!==void 0&&(this.anisotropyRotation=e.anisotropyRotation),e.fog!==void 0&&(this.fog=e.fog),e.flatShading!==void 0&&(this.flatShading=e.flatShading),e.blending!==void 0&&(this.blending=e.blending),e.combine!==void 0&&(this.combine=e.combine),e.side!==void 0&&(this.side=e.side),e.shadowSide!==void 0&&(this.shadowSide=e.shadowSide),e.opacity!==void 0&&(this.opacity=e.opacity),e.transparent!==void 0&&(this.transparent=e.transparent),e.alphaTest!==void 0&&(this.alphaTest=e.alphaTest),e.alphaHash!==void 0&&(this.alphaHash=e.alphaHash),e.depthFunc!==void 0&&(this.depthFunc=e.depthFunc),e.depthTest!==void 0&&(this.depthTest=e.depthTest),e.depthWrite!==void 0&&(this.depthWrite=e.depthWrite),e.colorWrite!==void 0&&(this.colorWrite=e.colorWrite),e.clippingPlanes!==void 0&&(this.clippingPlanes=e.clippingPlanes.map(n=>new jt().fromJSON(n))),e.clipIntersection!==void 0&&(this.clipIntersection=e.clipIntersection),e.clipShadows!==void 0&&(this.clipShadows=e.clipShadows),e.depthPacking!==void 0&&(this.depthPacking=e.depthPacking),e.blendSrc!==void 0&&(this.blendSrc=e.blendSrc),e.blendDst!==void 0&&(this.blendDst=e.blendDst),e.blendEquation!==void 0&&(this.blendEquation=e.blendEquation),e.blendSrcAlpha!==void 0&&(this.blendSrcAlpha=e.blendSrcAlpha),e.blendDstAlpha!==void 0&&(this.blendDstAlpha=e.blendDstAlpha),e.blendEquationAlpha!==void 0&&(this.blendEquationAlpha=e.blendEquationAlpha),e.blendColor!==void 0&&this.blendColor!==void 0&&this.blendColor.setHex(e.blendColor),e.blendAlpha!==void 0&&(this.blendAlpha=e.blendAlpha),e.stencilWriteMask!==void 0&&(this.stencilWriteMask=e.stencilWriteMask),e.stencilFunc!==void 0&&(this.stencilFunc=e.stencilFunc),e.stencilRef!==void 0&&(this.stencilRef=e.stencilRef),e.stencilFuncMask!==void 0&&(this.stencilFuncMask=e.stencilFuncMask),e.stencilFail!==void 0&&(this.stencilFail=e.stencilFail),e.stencilZFail!==void 0&&(this.stencilZFail=e.stencilZFail),e.stencilZPass!==void 0&&(this.stencilZPass=e.stencilZPass),e.stencilWrite!==void 0&&(this.stencilWrite=e.stencilWrite),e.wireframe!==void 0&&(this.wireframe=e.wireframe),e.wireframeLinewidth!==void 0&&(this.wireframeLinewidth=e.wireframeLinewidth),e.wireframeLinecap!==void 0&&(this.wireframeLinecap=e.wireframeLinecap),e.wireframeLinejoin!==void 0&&(this.wireframeLinejoin=e.wireframeLinejoin),e.rotation!==void 0&&(this.rotation=e.rotation),e.linewidth!==void 0&&(this.linewidth=e.linewidth),e.linecap!==void 0&&(this.linecap=e.linecap),e.linejoin!==void 0&&(this.linejoin=e.linejoin),e.dashSize!==void 0&&(this.dashSize=e.dashSize),e.gapSize!==void 0&&(this.gapSize=e.gapSize),e.scale!==void 0&&(this.scale=e.scale),e.polygonOffset!==void 0&&(this.polygonOffset=e.polygonOffset),e.polygonOffsetFactor!==void 0&&(this.polygonOffsetFactor=e.polygonOffsetFactor),e.polygonOffsetUnits!==void 0&&(this.polygonOffsetUnits=e.polygonOffsetUnits),e.dithering!==void 0&&(this.dithering=e.dithering),e.alphaToCoverage!==void 0&&(this.alphaToCoverage=e.alphaToCoverage),e.premultipliedAlpha!==void 0&&(this.premultipliedAlpha=e.premultipliedAlpha),e.forceSinglePass!==void 0&&(this.forceSinglePass=e.forceSinglePass),e.allowOverride!==void 0&&(this.allowOverride=e.allowOverride),e.visible!==void 0&&(this.visible=e.visible),e.toneMapped!==void 0&&(this.toneMapped=e.toneMapped),e.userData!==void 0&&(this.userData=e.userData),e.vertexColors!==void 0&&(typeof e.vertexColors=="number"?this.vertexColors=e.vertexColors>0:this.vertexColors=e.vertexColors),e.size!==void 0&&(this.size=e.size),e.sizeAttenuation!==void 0&&(this.sizeAttenuation=e.sizeAttenuation),e.map!==void 0&&(this.map=t[e.map]||null),e.matcap!==void 0&&(this.matcap=t[e.matcap]||null),e.alphaMap!==void 0&&(this.alphaMap=t[e.alphaMap]||null),e.bumpMap!==void 0&&(this.bumpMap=t[e.bumpMap]||null),e.bumpScale!==void 0&&(this.bumpScale=e.bumpScale),e.normalMap!==void 0&&(this.normalMap=t[e.normalMap]||null),e.normalMapType!==void 0&&(this.normalMapType=e.normalMapType),e.normalScale!==void 0){let n=e.normalScale;Array.isArray(n)===!1&&(n=[n,n]),this.normalScale=new _e().fromArray(n)}return e.displacementMap!==void 0&&(this.displacementMap=t[e.displacementMap]||null),e.displacementScale!==void 0&&(this.displacementScale=e.displacementScale),e.displacementBias!==void 0&&(this.displacementBias=e.displacementBias),e.roughnessMap!==void 0&&(this.roughnessMap=t[e.roughnessMap]||null),e.metalnessMap!==void 0&&(this.metalnessMap=t[e.metalnessMap]||null),e.emissiveMap!==void 0&&(this.emissiveMap=t[e.emissiveMap]||null),e.emissiveIntensity!==void 0&&(this.emissiveIntensity=e.emissiveIntensity),e.specularMap!==void 0&&(this.specularMap=t[e.specularMap]||null),e.specularIntensityMap!==void 0&&(this.specularIntensityMap=t[e.specularIntensityMap]||null),e.specularColorMap!==void 0&&(this.specularColorMap=t[e.specularColorMap]||null),e.envMap!==void 0&&(this.envMap=t[e.envMap]||null),e.envMapRotation!==void 0&&this.envMapRotation.fromArray(e.envMapRotation),e.envMapIntensity!==void 0&&(this.envMapIntensity=e.envMapIntensity),e.reflectivity!==void 0&&(this.reflectivity=e.reflectivity),e.refractionRatio!==void 0&&(this.refractionRatio=e.refractionRatio),e.lightMap!==void 0&&(this.lightMap=t[e.lightMap]||null),e.lightMapIntensity!==void 0&&(this.lightMapIntensity=e.lightMapIntensity),e.aoMap!==void 0&&(this.aoMap=t[e.aoMap]||null),e.aoMapIntensity!==void 0&&(this.aoMapIntensity=e.aoMapIntensity),e.gradientMap!==void 0&&(this.gradientMap=t[e.gradientMap]||null),e.clearcoatMap!==void 0&&(this.clearcoatMap=t[e.clearcoatMap]||null),e.clearcoatRoughnessMap!==void 0&&(this.clearcoatRoughnessMap=t[e.clearcoatRoughnessMap]||null),e.clearcoatNormalMap!==void 0&&(this.clearcoatNormalMap=t[e.clearcoatNormalMap]||null),e.clearcoatNormalScale!==void 0&&(this.clearcoatNormalScale=new _e().fromArray(e.clearcoatNormalScale)),e.diffuseRoughnessMap!==void 0&&(this.diffuseRoughnessMap=t[e.diffuseRoughnessMap]||null),e.iridescenceMap!==void 0&&(this.iridescenceMap=t[e.iridescenceMap]||null),e.iridescenceThicknessMap!==void 0&&(this.iridescenceThicknessMap=t[e.iridescenceThicknessMap]||null),e.transmissionMap!==void 0&&(this.transmissionMap=t[e.transmissionMap]||null),e.thicknessMap!==void 0&&(this.thicknessMap=t[e.thicknessMap]||null),e.anisotropyMap!==void 0&&(this.anisotropyMap=t[e.anisotropyMap]||null),e.sheenColorMap!==void 0&&(this.sheenColorMap=t[e.sheenColorMap]||null),e.sheenRoughnessMap!==void 0&&(this.sheenRoughnessMap=t[e.sheenRoughnessMap]||null),this}clone(){return new this.constructor().copy(this)}copy(e){this.name=e.name,this.blending=e.blending,this.side=e.side,this.vertexColors=e.vertexColors,this.opacity=e.opacity,this.transparent=e.transparent,this.blendSrc=e.blendSrc,this.blendDst=e.blendDst,this.blendEquation=e.blendEquation,this.blendSrcAlpha=e.blendSrcAlpha,this.blendDstAlpha=e.blendDstAlpha,this.blendEquationAlpha=e.blendEquationAlpha,this.blendColor.copy(e.blendColor),this.blendAlpha=e.blendAlpha,this.depthFunc=e.depthFunc,this.depthTest=e.depthTest,this.depthWrite=e.depthWrite,this.stencilWriteMask=e.stencilWriteMask,this.stencilFunc=e.stencilFunc,this.stencilRef=e.stencilRef,this.stencilFuncMask=e.stencilFuncMask,this.stencilFail=e.stencilFail,this.stencilZFail=e.stencilZFail,this.stencilZPass=e.stencilZPass,this.stencilWrite=e.stencilWrite;let t=e.clippingPlanes,n=null;if(t!==null){let i=t.length;n=new Array(i);for(let s=0;s!==i;++s)n[s]=t[s].clone()}return this.clippingPlanes=n,this.clipIntersection=e.clipIntersection,this.clipShadows=e.clipShadows,this.shadowSide=e.shadowSide,this.colorWrite=e.colorWrite,this.precision=e.precision,this.polygonOffset=e.polygonOffset,this.polygonOffsetFactor=e.polygonOffsetFactor,this.polygonOffsetUnits=e.polygonOffsetUnits,this.dithering=e.dithering,this.alphaTest=e.alphaTest,this.alphaHash=e.alphaHash,this.alphaToCoverage=e.alphaToCoverage,this.premultipliedAlpha=e.premultipliedAlpha,this.forceSinglePass=e.forceSinglePass,this.allowOverride=e.allowOverride,this.visible=e.visible,this.toneMapped=e.toneMapped,this.userData=JSON.parse(JSON.stringify(e.userData)),this}dispose(){this.dispatchEvent({type:"dispose"})}set needsUpdate(e){e===!0&&this.version++}},nr=class extends sn{constructor(e){super(),this.isSpriteMaterial=!0,this.type="SpriteMaterial",this.color=new we(16777215),this.map=null,this.alphaMap=null,this.rotation=0,this.sizeAttenuation=!0,this.transparent=!0,this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.color.copy(e.color),this.map=e.map,this.alphaMap=e.alphaMap,this.rotation=e.rotation,this.sizeAttenuation=e.sizeAttenuation,this.fog=e.fog,this}},Ns,Wr=new T,Us=new T,Bs=new T,ks=new _e,qr=new _e,f0=new Oe,iu=new T,Xr=new T,su=new T,Yg=new _e,hh=new _e,Kg=new _e,so=class extends it{constructor(e=new nr){if(super(),this.isSprite=!0,this.type="Sprite",Ns===void 0){Ns=new mt;let t=new Float32Array([-.5,-.5,0,0,0,.5,-.5,0,1,0,.5,.5,0,1,1,-.5,.5,0,0,1]),n=new Yi(t,5);Ns.setIndex([0,1,2,0,2,3]),Ns.setAttribute("position",new oi(n,3,0,!1)),Ns.setAttribute("uv",new oi(n,2,3,!1))}this.geometry=Ns,this.material=e,this.center=new _e(.5,.5),this.count=1}intersectsFrustum(e){return e.intersectsSprite(this)}raycast(e,t){e.camera===null&&Ee('Sprite: "Raycaster.camera" needs to be set in order to raycast against sprites.'),Us.setFromMatrixScale(this.matrixWorld),f0.copy(e.camera.matrixWorld),this.modelViewMatrix.multiplyMatrices(e.camera.matrixWorldInverse,this.matrixWorld),Bs.setFromMatrixPosition(this.modelViewMatrix),e.camera.isPerspectiveCamera&&this.material.sizeAttenuation===!1&&Us.multiplyScalar(-Bs.z);let n=this.material.rotation,i,s;n!==0&&(s=Math.cos(n),i=Math.sin(n));let r=this.center;ru(iu.set(-.5,-.5,0),Bs,r,Us,i,s),ru(Xr.set(.5,-.5,0),Bs,r,Us,i,s),ru(su.set(.5,.5,0),Bs,r,Us,i,s),Yg.set(0,0),hh.set(1,0),Kg.set(1,1);let o=e.ray.intersectTriangle(iu,Xr,su,!1,Wr);if(o===null&&(ru(Xr.set(-.5,.5,0),Bs,r,Us,i,s),hh.set(0,1),o=e.ray.intersectTriangle(iu,su,Xr,!1,Wr),o===null))return;let l=e.ray.origin.distanceTo(Wr);l<e.near||l>e.far||t.push({distance:l,point:Wr.clone(),uv:Qs.getInterpolation(Wr,iu,Xr,su,Yg,hh,Kg,new _e),face:null,object:this})}copy(e,t){return super.copy(e,t),e.center!==void 0&&this.center.copy(e.center),this.material=e.material,this.count=e.count,this}toJSON(e){let t=super.toJSON(e);return t.object.center=this.center.toArray(),t.object.count=this.count,t}};function ru(a,e,t,n,i,s){ks.subVectors(a,t).addScalar(.5).multiply(n),i!==void 0?(qr.x=s*ks.x-i*ks.y,qr.y=i*ks.x+s*ks.y):qr.copy(ks),a.copy(e),a.x+=qr.x,a.y+=qr.y,a.applyMatrix4(f0)}var ou=new T,Zg=new T,ro=class extends it{constructor(){super(),this.isLOD=!0,this._currentLevel=0,this._transitionProgress=0,this.type="LOD",Object.defineProperties(this,{levels:{enumerable:!0,value:[]}}),this.autoUpdate=!0,this.transition=!1}copy(e){super.copy(e,!1);let t=e.levels;for(let n=0,i=t.length;n<i;n++){let s=t[n];this.addLevel(s.object.clone(),s.distance,s.hysteresis)}return this.autoUpdate=e.autoUpdate,this.transition=e.transition,this}addLevel(e,t=0,n=0){t=Math.abs(t);let i=this.levels,s;for(s=0;s<i.length&&!(t<i[s].distance);s++);return i.splice(s,0,{distance:t,hysteresis:n,object:e}),this.add(e),this}removeLevel(e){let t=this.levels;for(let n=0;n<t.length;n++)if(t[n].distance===e){let i=t.splice(n,1);return this.remove(i[0].object),!0}return!1}getCurrentLevel(){return this._currentLevel}getTransitionProgress(){return this._transitionProgress}getObjectForDistance(e){let t=this.levels;if(t.length>0){let n,i;for(n=1,i=t.length;n<i;n++){let s=t[n].distance;if(t[n].object.visible&&this.transition===!1&&(s-=s*t[n].hysteresis),e<s)break}return t[n-1].object}return null}raycast(e,t){if(this.levels.length>0){ou.setFromMatrixPosition(this.matrixWorld);let i=e.ray.origin.distanceTo(ou);this.getObjectForDistance(i).raycast(e,t)}}update(e){let t=this.levels;if(t.length>1){ou.setFromMatrixPosition(e.matrixWorld),Zg.setFromMatrixPosition(this.matrixWorld);let n=ou.distanceTo(Zg)/e.zoom;t[0].object.visible=!0;let i,s;for(i=1,s=t.length;i<s;i++){let r=t[i].distance;if(t[i].object.visible&&this.transition===!1&&(r-=r*t[i].hysteresis),n>=r)t[i-1].object.visible=!1,t[i].object.visible=!0;else break}if(this._currentLevel=i-1,this._transitionProgress=0,this.transition===!0&&i<s&&t[i].hysteresis>0){let r=t[i].distance,o=r*(1-Math.min(t[i].hysteresis,1));n>o&&(t[i].object.visible=!0,this._transitionProgress=(n-o)/(r-o),i++)}for(;i<s;i++)t[i].object.visible=!1}}toJSON(e){let t=super.toJSON(e);t.object.autoUpdate=this.autoUpdate,t.object.transition=this.transition,t.object.levels=[];let n=this.levels;for(let i=0,s=n.length;i<s;i++){let r=n[i];t.object.levels.push({object:r.object.uuid,distance:r.distance,hysteresis:r.hysteresis})}return t}},Ca=new T,ph=new T,lu=new T,uu=new T,Un=class{constructor(e=new T,t=new T(0,0,-1)){this.origin=e,this.direction=t}set(e,t){return this.origin.copy(e),this.direction.copy(t),this}copy(e){return this.origin.copy(e.origin),this.direction.copy(e.direction),this}at(e,t){return t.copy(this.origin).addScaledVector(this.direction,e)}lookAt(e){return this.direction.copy(e).sub(this.origin).normalize(),this}recast(e){return this.origin.copy(this.at(e,Ca)),this}closestPointToPoint(e,t){t.subVectors(e,this.origin);let n=t.dot(this.direction);return n<0?t.copy(this.origin):t.copy(this.origin).addScaledVector(this.direction,n)}distanceToPoint(e){return Math.sqrt(this.distanceSqToPoint(e))}distanceSqToPoint(e){let t=Ca.subVectors(e,this.origin).dot(this.direction);return t<0?this.origin.distanceToSquared(e):(Ca.copy(this.origin).addScaledVector(this.direction,t),Ca.distanceToSquared(e))}distanceSqToSegment(e,t,n,i){ph.copy(e).add(t).multiplyScalar(.5),lu.copy(t).sub(e).normalize(),uu.copy(this.origin).sub(ph);let s=e.distanceTo(t)*.5,r=-this.direction.dot(lu),o=uu.dot(this.direction),l=-uu.dot(lu),u=uu.lengthSq(),c=Math.abs(1-r*r),d,f,h,m;if(c>0)if(d=r*l-o,f=r*o-l,m=s*c,d>=0)if(f>=-m)if(f<=m){let _=1/c;d*=_,f*=_,h=d*(d+r*f+2*o)+f*(r*d+f+2*l)+u}else f=s,d=Math.max(0,-(r*f+o)),h=-d*d+f*(f+2*l)+u;else f=-s,d=Math.max(0,-(r*f+o)),h=-d*d+f*(f+2*l)+u;else f<=-m?(d=Math.max(0,-(-r*s+o)),f=d>0?-s:Math.min(Math.max(-s,-l),s),h=-d*d+f*(f+2*l)+u):f<=m?(d=0,f=Math.min(Math.max(-s,-l),s),h=f*(f+2*l)+u):(d=Math.max(0,-(r*s+o)),f=d>0?s:Math.min(Math.max(-s,-l),s),h=-d*d+f*(f+2*l)+u);else f=r>0?-s:s,d=Math.max(0,-(r*f+o)),h=-d*d+f*(f+2*l)+u;return n&&n.copy(this.origin).addScaledVector(this.direction,d),i&&i.copy(ph).addScaledVector(lu,f),h}intersectSphere(e,t){if(e.radius<0)return null;Ca.subVectors(e.center,this.origin);let n=Ca.dot(this.direction),i=Ca.dot(Ca)-n*n,s=e.radius*e.radius;if(i>s)return null;let r=Math.sqrt(s-i),o=n-r,l=n+r;return l<0?null:o<0?this.at(l,t):this.at(o,t)}intersectsSphere(e){return e.radius<0?!1:this.distanceSqToPoint(e.center)<=e.radius*e.radius}distanceToPlane(e){let t=e.normal.dot(this.direction);if(t===0)return e.distanceToPoint(this.origin)===0?0:null;let n=-(this.origin.dot(e.normal)+e.constant)/t;return n>=0?n:null}intersectPlane(e,t){let n=this.distanceToPlane(e);return n===null?null:this.at(n,t)}intersectsPlane(e){let t=e.distanceToPoint(this.origin);return t===0||e.normal.dot(this.direction)*t<0}intersectBox(e,t){let n,i,s,r,o,l,u=1/this.direction.x,c=1/this.direction.y,d=1/this.direction.z,f=this.origin;return u>=0?(n=(e.min.x-f.x)*u,i=(e.max.x-f.x)*u):(n=(e.max.x-f.x)*u,i=(e.min.x-f.x)*u),c>=0?(s=(e.min.y-f.y)*c,r=(e.max.y-f.y)*c):(s=(e.max.y-f.y)*c,r=(e.min.y-f.y)*c),n>r||s>i||((s>n||isNaN(n))&&(n=s),(r<i||isNaN(i))&&(i=r),d>=0?(o=(e.min.z-f.z)*d,l=(e.max.z-f.z)*d):(o=(e.max.z-f.z)*d,l=(e.min.z-f.z)*d),n>l||o>i)||((o>n||n!==n)&&(n=o),(l<i||i!==i)&&(i=l),i<0)?null:this.at(n>=0?n:i,t)}intersectsBox(e){return this.intersectBox(e,Ca)!==null}intersectTriangle(e,t,n,i,s){let r=this.origin,o=this.direction,l=o.x,u=o.y,c=o.z,d=e.x-r.x,f=e.y-r.y,h=e.z-r.z,m=t.x-r.x,_=t.y-r.y,g=t.z-r.z,p=n.x-r.x,S=n.y-r.y,I=n.z-r.z,b=Math.abs(l),w=Math.abs(u),L=Math.abs(c),x,M,F,C,N,U,D,H,W,J,V,j;if(b>=w&&b>=L?(F=l,U=d,W=m,j=p,l>=0?(x=u,M=c,C=f,N=h,D=_,H=g,J=S,V=I):(x=c,M=u,C=h,N=f,D=g,H=_,J=I,V=S)):w>=L?(F=u,U=f,W=_,j=S,u>=0?(x=c,M=l,C=h,N=d,D=g,H=m,J=I,V=p):(x=l,M=c,C=d,N=h,D=m,H=g,J=p,V=I)):(F=c,U=h,W=g,j=I,c>=0?(x=l,M=u,C=d,N=f,D=m,H=_,J=p,V=S):(x=u,M=l,C=f,N=d,D=_,H=m,J=S,V=p)),F===0)return null;let q=x/F,Q=M/F,xe=1/F,ye=C-q*U,Ke=N-Q*U,Z=D-q*W,pe=H-Q*W,Me=J-q*j,Ce=V-Q*j,me=Me*pe-Ce*Z,He=ye*Ce-Ke*Me,Ft=Z*Ke-pe*ye;if(i){if(me<0||He<0||Ft<0)return null}else if((me<0||He<0||Ft<0)&&(me>0||He>0||Ft>0))return null;let Re=me+He+Ft;if(Re===0)return null;let rt=xe*(me*U+He*W+Ft*j);return(Re>0?rt<0:rt>0)?null:this.at(rt/Re,s)}applyMatrix4(e){return this.origin.applyMatrix4(e),this.direction.transformDirection(e),this}equals(e){return e.origin.equals(this.origin)&&e.direction.equals(this.direction)}clone(){return new this.constructor().copy(this)}},Gt=class extends sn{constructor(e){super(),this.isMeshBasicMaterial=!0,this.type="MeshBasicMaterial",this.color=new we(16777215),this.map=null,this.lightMap=null,this.lightMapIntensity=1,this.aoMap=null,this.aoMapIntensity=1,this.specularMap=null,this.alphaMap=null,this.envMap=null,this.envMapRotation=new ca,this.combine=sc,this.reflectivity=1,this.refractionRatio=.98,this.wireframe=!1,this.wireframeLinewidth=1,this.wireframeLinecap="round",this.wireframeLinejoin="round",this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.color.copy(e.color),this.map=e.map,this.lightMap=e.lightMap,this.lightMapIntensity=e.lightMapIntensity,this.aoMap=e.aoMap,this.aoMapIntensity=e.aoMapIntensity,this.specularMap=e.specularMap,this.alphaMap=e.alphaMap,this.envMap=e.envMap,this.envMapRotation.copy(e.envMapRotation),this.combine=e.combine,this.reflectivity=e.reflectivity,this.refractionRatio=e.refractionRatio,this.wireframe=e.wireframe,this.wireframeLinewidth=e.wireframeLinewidth,this.wireframeLinecap=e.wireframeLinecap,this.wireframeLinejoin=e.wireframeLinejoin,this.fog=e.fog,this}},Jg=new Oe,Ui=new Un,cu=new an,$g=new T,du=new T,fu=new T,hu=new T,jg=new T,Qg=new T,ex=new T,pu=new _e,mu=new _e,gu=new _e,mh=new je,xu=new je,tx=new T,_u=new T,ct=class extends it{constructor(e=new mt,t=new Gt){super(),this.isMesh=!0,this.type="Mesh",this.geometry=e,this.material=t,this.morphTargetDictionary=void 0,this.morphTargetInfluences=void 0,this.count=1,this.updateMorphTargets()}copy(e,t){return super.copy(e,t),e.morphTargetInfluences!==void 0?this.morphTargetInfluences=e.morphTargetInfluences.slice():this.morphTargetInfluences=void 0,e.morphTargetDictionary!==void 0?this.morphTargetDictionary=Object.assign({},e.morphTargetDictionary):this.morphTargetDictionary=void 0,this.material=Array.isArray(e.material)?e.material.slice():e.material,this.geometry=e.geometry,this.count=e.count,this}updateMorphTargets(){let t=this.geometry.morphAttributes,n=Object.keys(t);if(n.length>0){let i=t[n[0]];if(i!==void 0){this.morphTargetInfluences=[],this.morphTargetDictionary={};for(let s=0,r=i.length;s<r;s++){let o=i[s].name||String(s);this.morphTargetInfluences.push(0),this.morphTargetDictionary[o]=s}}}}getVertexPosition(e,t){return this.getVertexAttribute("position",e,t)}getVertexAttribute(e,t,n){let i=this.geometry,s=i.attributes[e],r=i.morphAttributes[e],o=i.morphTargetsRelative;n.fromBufferAttribute(s,t);let l=this.morphTargetInfluences;if(r&&l){xu.setScalar(0);for(let u=0,c=r.length;u<c;u++){let d=l[u];d!==0&&(mh.fromBufferAttribute(r[u],t),o?xu.addScaledVector(mh,d):xu.addScaledVector(mh.sub(n),d))}n.add(xu)}return n}intersectsFrustum(e){return e.intersectsObject(this)}raycast(e,t){let n=this.geometry,i=this.material,s=this.matrixWorld;i!==void 0&&(n.boundingSphere===null&&n.computeBoundingSphere(),cu.copy(n.boundingSphere),cu.applyMatrix4(s),Ui.copy(e.ray).recast(e.near),!(cu.containsPoint(Ui.origin)===!1&&(Ui.intersectSphere(cu,$g)===null||Ui.origin.distanceToSquared($g)>(e.far-e.near)**2))&&(Jg.copy(s).invert(),Ui.copy(e.ray).applyMatrix4(Jg),!(n.boundingBox!==null&&Ui.intersectsBox(n.boundingBox)===!1)&&this._computeIntersections(e,t,Ui)))}_computeIntersections(e,t,n){let i,s=this.geometry,r=this.material,o=s.index,l=s.attributes.position,u=s.attributes.uv,c=s.attributes.uv1,d=s.attributes.normal,f=s.groups,h=s.drawRange;if(o!==null)if(Array.isArray(r))for(let m=0,_=f.length;m<_;m++){let g=f[m],p=r[g.materialIndex],S=Math.max(g.start,h.start),I=Math.min(o.count,Math.min(g.start+g.count,h.start+h.count));for(let b=S,w=I;b<w;b+=3){let L=o.getX(b),x=o.getX(b+1),M=o.getX(b+2);i=Su(this,p,e,n,u,c,d,L,x,M),i&&(i.faceIndex=Math.floor(b/3),i.face.materialIndex=g.materialIndex,t.push(i))}}else{let m=Math.max(0,h.start),_=Math.min(o.count,h.start+h.count);for(let g=m,p=_;g<p;g+=3){let S=o.getX(g),I=o.getX(g+1),b=o.getX(g+2);i=Su(this,r,e,n,u,c,d,S,I,b),i&&(i.faceIndex=Math.floor(g/3),t.push(i))}}else if(l!==void 0)if(Array.isArray(r))for(let m=0,_=f.length;m<_;m++){let g=f[m],p=r[g.materialIndex],S=Math.max(g.start,h.start),I=Math.min(l.count,Math.min(g.start+g.count,h.start+h.count));for(let b=S,w=I;b<w;b+=3){let L=b,x=b+1,M=b+2;i=Su(this,p,e,n,u,c,d,L,x,M),i&&(i.faceIndex=Math.floor(b/3),i.face.materialIndex=g.materialIndex,t.push(i))}}else{let m=Math.max(0,h.start),_=Math.min(l.count,h.start+h.count);for(let g=m,p=_;g<p;g+=3){let S=g,I=g+1,b=g+2;i=Su(this,r,e,n,u,c,d,S,I,b),i&&(i.faceIndex=Math.floor(g/3),t.push(i))}}}};function GM(a,e,t,n,i,s,r,o){let l;if(e.side===pn?l=n.intersectTriangle(r,s,i,!0,o):l=n.intersectTriangle(i,s,r,e.side===ma,o),l===null)return null;_u.copy(o),_u.applyMatrix4(a.matrixWorld);let u=t.ray.origin.distanceTo(_u);return u<t.near||u>t.far?null:{distance:u,point:_u.clone(),object:a}}function Su(a,e,t,n,i,s,r,o,l,u){a.getVertexAttribute("position",o,du),a.getVertexAttribute("position",l,fu),a.getVertexAttribute("position",u,hu);let c=GM(a,e,t,n,du,fu,hu,tx);if(c){let d=new T;Qs.getBarycoord(tx,du,fu,hu,d),i&&(a.getVertexAttribute("uv",o,pu),a.getVertexAttribute("uv",l,mu),a.getVertexAttribute("uv",u,gu),c.uv=new _e().addScaledVector(pu,d.x).addScaledVector(mu,d.y).addScaledVector(gu,d.z)),s&&(a.getVertexAttribute("uv1",o,pu),a.getVertexAttribute("uv1",l,mu),a.getVertexAttribute("uv1",u,gu),c.uv1=new _e().addScaledVector(pu,d.x).addScaledVector(mu,d.y).addScaledVector(gu,d.z)),r&&(a.getVertexAttribute("normal",o,jg),a.getVertexAttribute("normal",l,Qg),a.getVertexAttribute("normal",u,ex),c.normal=new T().addScaledVector(jg,d.x).addScaledVector(Qg,d.y).addScaledVector(ex,d.z),c.normal.dot(n.direction)>0&&c.normal.multiplyScalar(-1));let f={a:o,b:l,c:u,normal:new T,materialIndex:0};Qs.getNormal(du,fu,hu,f.normal),c.face=f,c.barycoord=d}return c}var Yr=new je,nx=new je,ax=new je,ix=new je,Kr=new je,yu=new T,gh=new an,sx=new Oe,xh=new Un,oo=class extends ct{constructor(e,t){super(e,t),this.isSkinnedMesh=!0,this.type="SkinnedMesh",this.bindMode=Mh,this.bindMatrix=new Oe,this.bindMatrixInverse=new Oe,this.boundingBox=null,this.boundingSphere=null}computeBoundingBox(){let e=this.geometry;this.boundingBox===null&&(this.boundingBox=new fn),this.boundingBox.makeEmpty();let t=e.getAttribute("position");for(let n=0;n<t.count;n++)this.getVertexPosition(n,yu),this.boundingBox.expandByPoint(yu)}computeBoundingSphere(){let e=this.geometry;this.boundingSphere===null&&(this.boundingSphere=new an),this.boundingSphere.makeEmpty();let t=e.getAttribute("position");for(let n=0;n<t.count;n++)this.getVertexPosition(n,yu),this.boundingSphere.expandByPoint(yu)}copy(e,t){return super.copy(e,t),this.bindMode=e.bindMode,this.bindMatrix.copy(e.bindMatrix),this.bindMatrixInverse.copy(e.bindMatrixInverse),this.skeleton=e.skeleton,this.boundingBox=e.boundingBox!==null?e.boundingBox.clone():null,this.boundingSphere=e.boundingSphere!==null?e.boundingSphere.clone():null,this}raycast(e,t){let n=this.material,i=this.matrixWorld;n!==void 0&&(this.boundingSphere===null&&this.computeBoundingSphere(),gh.copy(this.boundingSphere),gh.applyMatrix4(i),e.ray.intersectsSphere(gh)!==!1&&(sx.copy(i).invert(),xh.copy(e.ray).applyMatrix4(sx),!(this.boundingBox!==null&&xh.intersectsBox(this.boundingBox)===!1)&&this._computeIntersections(e,t,xh)))}getVertexAttribute(e,t,n){return super.getVertexAttribute(e,t,n),e==="position"?this.applyBoneTransform(t,n):(e==="normal"||e==="tangent")&&(Kr.set(n.x,n.y,n.z,0),this.applyBoneTransform(t,Kr),n.x=Kr.x,n.y=Kr.y,n.z=Kr.z),n}bind(e,t){this.skeleton=e,t===void 0&&(this.updateMatrixWorld(!0),this.skeleton.calculateInverses(),t=this.matrixWorld),this.bindMatrix.copy(t),this.bindMatrixInverse.copy(t).invert()}pose(){this.skeleton.pose()}normalizeSkinWeights(){let e=new je,t=this.geometry.attributes.skinWeight;for(let n=0,i=t.count;n<i;n++){e.fromBufferAttribute(t,n);let s=1/e.manhattanLength();s!==1/0?e.multiplyScalar(s):e.set(1,0,0,0),t.setXYZW(n,e.x,e.y,e.z,e.w)}}updateMatrixWorld(e){super.updateMatrixWorld(e),this.bindMode===Mh?this.bindMatrixInverse.copy(this.matrixWorld).invert():this.bindMode===$x?this.bindMatrixInverse.copy(this.bindMatrix).invert():Se("SkinnedMesh: Unrecognized bindMode: "+this.bindMode)}applyBoneTransform(e,t){let n=this.skeleton,i=this.geometry;nx.fromBufferAttribute(i.attributes.skinIndex,e),ax.fromBufferAttribute(i.attributes.skinWeight,e),t.isVector4?(Yr.copy(t),t.set(0,0,0,0)):(Yr.set(t.x,t.y,t.z,1),t.set(0,0,0)),Yr.applyMatrix4(this.bindMatrix);for(let s=0;s<4;s++){let r=ax.getComponent(s);if(r!==0){let o=nx.getComponent(s);ix.copy(Yr).applyMatrix4(n.boneInverses[o]).applyMatrix4(n.bones[o].matrixWorld),t.addScaledVector(ix,r)}}return t.isVector4&&(t.w=Yr.w),t.applyMatrix4(this.bindMatrixInverse)}},ar=class extends it{constructor(){super(),this.isBone=!0,this.type="Bone"}},ir=class extends Tt{constructor(e=null,t=1,n=1,i,s,r,o,l,u=ft,c=ft,d,f){super(null,r,o,l,u,c,i,s,d,f),this.isDataTexture=!0,this.image={data:e,width:t,height:n},this.generateMipmaps=!1,this.flipY=!1,this.unpackAlignment=1}},rx=new Oe,VM=new Oe,lo=class a{constructor(e=[],t=[]){this.uuid=Sa(),this.bones=e.slice(0),this.boneInverses=t,this.boneMatrices=null,this.previousBoneMatrices=null,this.boneTexture=null,this.previousBoneTexture=null,this.init()}init(){let e=this.bones,t=this.boneInverses;if(this.boneMatrices=new Float32Array(e.length*16),t.length===0)this.calculateInverses();else if(e.length!==t.length){Se("Skeleton: Number of inverse bone matrices does not match amount of bones."),this.boneInverses=[];for(let n=0,i=this.bones.length;n<i;n++)this.boneInverses.push(new Oe)}}calculateInverses(){this.boneInverses.length=0;for(let e=0,t=this.bones.length;e<t;e++){let n=new Oe;this.bones[e]&&n.copy(this.bones[e].matrixWorld).invert(),this.boneInverses.push(n)}}pose(){for(let e=0,t=this.bones.length;e<t;e++){let n=this.bones[e];n&&n.matrixWorld.copy(this.boneInverses[e]).invert()}for(let e=0,t=this.bones.length;e<t;e++){let n=this.bones[e];n&&(n.parent&&n.parent.isBone?(n.matrix.copy(n.parent.matrixWorld).invert(),n.matrix.multiply(n.matrixWorld)):n.matrix.copy(n.matrixWorld),n.matrix.decompose(n.position,n.quaternion,n.scale))}}update(){let e=this.bones,t=this.boneInverses,n=this.boneMatrices,i=this.boneTexture;for(let s=0,r=e.length;s<r;s++){let o=e[s]?e[s].matrixWorld:VM;rx.multiplyMatrices(o,t[s]),rx.toArray(n,s*16)}i!==null&&(i.needsUpdate=!0)}clone(){return new a(this.bones,this.boneInverses)}computeBoneTexture(){let e=Math.sqrt(this.bones.length*4);e=Math.ceil(e/4)*4,e=Math.max(e,4);let t=new Float32Array(e*e*4);t.set(this.boneMatrices);let n=new ir(t,e,e,Hn,rn);return n.needsUpdate=!0,this.boneMatrices=t,this.boneTexture=n,this}getBoneByName(e){for(let t=0,n=this.bones.length;t<n;t++){let i=this.bones[t];if(i.name===e)return i}}dispose(){this.boneTexture!==null&&(this.boneTexture.dispose(),this.boneTexture=null),this.previousBoneTexture!==null&&(this.previousBoneTexture.dispose(),this.previousBoneTexture=null)}fromJSON(e,t){this.uuid=e.uuid;for(let n=0,i=e.bones.length;n<i;n++){let s=e.bones[n],r=t[s];r===void 0&&(Se("Skeleton: No bone found with UUID:",s),r=new ar),this.bones.push(r),this.boneInverses.push(new Oe().fromArray(e.boneInverses[n]))}return this.init(),this}toJSON(){let e={metadata:{version:4.7,type:"Skeleton",generator:"Skeleton.toJSON"},bones:[],boneInverses:[]};e.uuid=this.uuid;let t=this.bones,n=this.boneInverses;for(let i=0,s=t.length;i<s;i++){let r=t[i];e.bones.push(r.uuid);let o=n[i];e.boneInverses.push(o.toArray())}return e}},Pa=class extends Ut{constructor(e,t,n,i=1){super(e,t,n),this.isInstancedBufferAttribute=!0,this.meshPerAttribute=i}copy(e){return super.copy(e),this.meshPerAttribute=e.meshPerAttribute,this}toJSON(){let e=super.toJSON();return e.meshPerAttribute=this.meshPerAttribute,e.isInstancedBufferAttribute=!0,e}},Hs=new Oe,ox=new Oe,vu=[],lx=new fn,WM=new Oe,Zr=new ct,Jr=new an,uo=class extends ct{constructor(e,t,n){super(e,t),this.isInstancedMesh=!0,this.instanceMatrix=new Pa(new Float32Array(n*16),16),this.instanceColor=null,this.morphTexture=null,this.previousMorphTexture=null,this.count=n,this.boundingBox=null,this.boundingSphere=null;for(let i=0;i<n;i++)this.setMatrixAt(i,WM)}computeBoundingBox(){let e=this.geometry,t=this.count;this.boundingBox===null&&(this.boundingBox=new fn),e.boundingBox===null&&e.computeBoundingBox(),this.boundingBox.makeEmpty();for(let n=0;n<t;n++)this.getMatrixAt(n,Hs),lx.copy(e.boundingBox).applyMatrix4(Hs),this.boundingBox.union(lx)}computeBoundingSphere(){let e=this.geometry,t=this.count;this.boundingSphere===null&&(this.boundingSphere=new an),e.boundingSphere===null&&e.computeBoundingSphere(),this.boundingSphere.makeEmpty();for(let n=0;n<t;n++)this.getMatrixAt(n,Hs),Jr.copy(e.boundingSphere).applyMatrix4(Hs),this.boundingSphere.union(Jr)}copy(e,t){return super.copy(e,t),this.instanceMatrix.copy(e.instanceMatrix),this.morphTexture=e.morphTexture!==null?e.morphTexture.clone():null,this.instanceColor=e.instanceColor!==null?e.instanceColor.clone():null,this.count=e.count,this.boundingBox=e.boundingBox!==null?e.boundingBox.clone():null,this.boundingSphere=e.boundingSphere!==null?e.boundingSphere.clone():null,this}getColorAt(e,t){return this.instanceColor===null?t.setRGB(1,1,1):t.fromArray(this.instanceColor.array,e*3)}getMatrixAt(e,t){return t.fromArray(this.instanceMatrix.array,e*16)}getMorphAt(e,t){let n=t.morphTargetInfluences,i=this.morphTexture.source.data.data,s=n.length+1,r=e*s+1;for(let o=0;o<n.length;o++)n[o]=i[r+o]}raycast(e,t){let n=this.matrixWorld,i=this.count;if(Zr.geometry=this.geometry,Zr.material=this.material,Zr.material!==void 0&&(this.boundingSphere===null&&this.computeBoundingSphere(),Jr.copy(this.boundingSphere),Jr.applyMatrix4(n),e.ray.intersectsSphere(Jr)!==!1))for(let s=0;s<i;s++){this.getMatrixAt(s,Hs),ox.multiplyMatrices(n,Hs),Zr.matrixWorld=ox,Zr.raycast(e,vu);for(let r=0,o=vu.length;r<o;r++){let l=vu[r];l.instanceId=s,l.object=this,t.push(l)}vu.length=0}}setColorAt(e,t){return this.instanceColor===null&&(this.instanceColor=new Pa(new Float32Array(this.instanceMatrix.count*3).fill(1),3)),t.toArray(this.instanceColor.array,e*3),this}setMatrixAt(e,t){return t.toArray(this.instanceMatrix.array,e*16),this}setMorphAt(e,t){let n=t.morphTargetInfluences,i=n.length+1;this.morphTexture===null&&(this.morphTexture=new ir(new Float32Array(i*this.count),i,this.count,cc,rn));let s=this.morphTexture.source.data.data,r=0;for(let u=0;u<n.length;u++)r+=n[u];let o=this.geometry.morphTargetsRelative?1:1-r,l=i*e;return s[l]=o,s.set(n,l+1),this}updateMorphTargets(){}dispose(){super.dispose(),this.instanceMatrix.dispose(),this.instanceColor!==null&&this.instanceColor.dispose(),this.morphTexture!==null&&(this.morphTexture.dispose(),this.morphTexture=null),this.previousMorphTexture!==null&&(this.previousMorphTexture.dispose(),this.previousMorphTexture=null)}},Bi=new an,qM=new _e(.5,.5),Mu=new T,li=class{constructor(e=new jt,t=new jt,n=new jt,i=new jt,s=new jt,r=new jt){this.planes=[e,t,n,i,s,r]}set(e,t,n,i,s,r){let o=this.planes;return o[0].copy(e),o[1].copy(t),o[2].copy(n),o[3].copy(i),o[4].copy(s),o[5].copy(r),this}copy(e){let t=this.planes;for(let n=0;n<6;n++)t[n].copy(e.planes[n]);return this}setFromProjectionMatrix(e,t=On,n=!1){let i=this.planes,s=e.elements,r=s[0],o=s[1],l=s[2],u=s[3],c=s[4],d=s[5],f=s[6],h=s[7],m=s[8],_=s[9],g=s[10],p=s[11],S=s[12],I=s[13],b=s[14],w=s[15];if(i[0].setComponents(u-r,h-c,p-m,w-S).normalize(),i[1].setComponents(u+r,h+c,p+m,w+S).normalize(),i[2].setComponents(u+o,h+d,p+_,w+I).normalize(),i[3].setComponents(u-o,h-d,p-_,w-I).normalize(),n)i[4].setComponents(l,f,g,b).normalize(),i[5].setComponents(u-l,h-f,p-g,w-b).normalize();else if(i[4].setComponents(u-l,h-f,p-g,w-b).normalize(),t===On)i[5].setComponents(u+l,h+f,p+g,w+b).normalize();else if(t===Ys)i[5].setComponents(l,f,g,b).normalize();else throw new Error("THREE.Frustum.setFromProjectionMatrix(): Invalid coordinate system: "+t);return this}intersectsObject(e){if(e.boundingSphere!==void 0)e.boundingSphere===null&&e.computeBoundingSphere(),Bi.copy(e.boundingSphere).applyMatrix4(e.matrixWorld);else{let t=e.geometry;t.boundingSphere===null&&t.computeBoundingSphere(),Bi.copy(t.boundingSphere).applyMatrix4(e.matrixWorld)}return this.intersectsSphere(Bi)}intersectsSprite(e){Bi.center.set(0,0,0);let t=qM.distanceTo(e.center);return Bi.radius=.7071067811865476+t,Bi.applyMatrix4(e.matrixWorld),this.intersectsSphere(Bi)}intersectsSphere(e){let t=this.planes,n=e.center,i=-e.radius;for(let s=0;s<6;s++)if(t[s].distanceToPoint(n)<i)return!1;return!0}intersectsBox(e){let t=this.planes;for(let n=0;n<6;n++){let i=t[n];if(Mu.x=i.normal.x>0?e.max.x:e.min.x,Mu.y=i.normal.y>0?e.max.y:e.min.y,Mu.z=i.normal.z>0?e.max.z:e.min.z,i.distanceToPoint(Mu)<0)return!1}return!0}containsPoint(e){let t=this.planes;for(let n=0;n<6;n++)if(t[n].distanceToPoint(e)<0)return!1;return!0}clone(){return new this.constructor().copy(this)}},ux=new Oe,Vu=class a{constructor(){this.coordinateSystem=On,this._frustums=[],this._count=0}setFromArrayCamera(e){let t=e.cameras,n=this._frustums;for(let i=0;i<t.length;i++){let s=t[i];ux.multiplyMatrices(s.projectionMatrix,s.matrixWorldInverse),n[i]===void 0&&(n[i]=new li),n[i].setFromProjectionMatrix(ux,s.coordinateSystem,s.reversedDepth)}return this._count=t.length,this}getFrustum(e){return this._frustums[e]}intersectsObject(e){let t=this._frustums;for(let n=0;n<this._count;n++)if(t[n].intersectsObject(e))return!0;return!1}intersectsSprite(e){let t=this._frustums;for(let n=0;n<this._count;n++)if(t[n].intersectsSprite(e))return!0;return!1}intersectsSphere(e){let t=this._frustums;for(let n=0;n<this._count;n++)if(t[n].intersectsSphere(e))return!0;return!1}intersectsBox(e){let t=this._frustums;for(let n=0;n<this._count;n++)if(t[n].intersectsBox(e))return!0;return!1}containsPoint(e){let t=this._frustums;for(let n=0;n<this._count;n++)if(t[n].containsPoint(e))return!0;return!1}copy(e){this.coordinateSystem=e.coordinateSystem;let t=this._frustums,n=e._frustums;for(let i=0;i<e._count;i++)t[i]===void 0&&(t[i]=new li),t[i].copy(n[i]);return this._count=e._count,this}clone(){return new a().copy(this)}};var ui=class extends sn{constructor(e){super(),this.isLineBasicMaterial=!0,this.type="LineBasicMaterial",this.color=new we(16777215),this.map=null,this.linewidth=1,this.linecap="round",this.linejoin="round",this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.color.copy(e.color),this.map=e.map,this.linewidth=e.linewidth,this.linecap=e.linecap,this.linejoin=e.linejoin,this.fog=e.fog,this}},Wu=new T,qu=new T,cx=new Oe,$r=new Un,bu=new an,_h=new T,dx=new T,Da=class extends it{constructor(e=new mt,t=new ui){super(),this.isLine=!0,this.type="Line",this.geometry=e,this.material=t,this.morphTargetDictionary=void 0,this.morphTargetInfluences=void 0,this.updateMorphTargets()}copy(e,t){return super.copy(e,t),e.morphTargetInfluences!==void 0?this.morphTargetInfluences=e.morphTargetInfluences.slice():this.morphTargetInfluences=void 0,e.morphTargetDictionary!==void 0?this.morphTargetDictionary=Object.assign({},e.morphTargetDictionary):this.morphTargetDictionary=void 0,this.material=Array.isArray(e.material)?e.material.slice():e.material,this.geometry=e.geometry,this}computeLineDistances(){let e=this.geometry;if(e.index===null){let t=e.attributes.position,n=[0];for(let i=1,s=t.count;i<s;i++)Wu.fromBufferAttribute(t,i-1),qu.fromBufferAttribute(t,i),n[i]=n[i-1],n[i]+=Wu.distanceTo(qu);e.setAttribute("lineDistance",new at(n,1))}else Se("Line.computeLineDistances(): Computation only possible with non-indexed BufferGeometry.");return this}intersectsFrustum(e){return e.intersectsObject(this)}raycast(e,t){let n=this.geometry,i=this.matrixWorld,s=e.params.Line.threshold,r=n.drawRange;if(n.boundingSphere===null&&n.computeBoundingSphere(),bu.copy(n.boundingSphere),bu.applyMatrix4(i),bu.radius+=s,e.ray.intersectsSphere(bu)===!1)return;cx.copy(i).invert(),$r.copy(e.ray).applyMatrix4(cx);let o=s/i.getMaxScaleOnAxis(),l=o*o,u=this.isLineSegments?2:1,c=n.index,f=n.attributes.position;if(c!==null){let h=Math.max(0,r.start),m=Math.min(c.count,r.start+r.count);for(let _=h,g=m-1;_<g;_+=u){let p=c.getX(_),S=c.getX(_+1),I=Lu(this,e,$r,l,p,S,_);I&&t.push(I)}if(this.isLineLoop){let _=c.getX(m-1),g=c.getX(h),p=Lu(this,e,$r,l,_,g,m-1);p&&t.push(p)}}else{let h=Math.max(0,r.start),m=Math.min(f.count,r.start+r.count);for(let _=h,g=m-1;_<g;_+=u){let p=Lu(this,e,$r,l,_,_+1,_);p&&t.push(p)}if(this.isLineLoop){let _=Lu(this,e,$r,l,m-1,h,m-1);_&&t.push(_)}}}updateMorphTargets(){let t=this.geometry.morphAttributes,n=Object.keys(t);if(n.length>0){let i=t[n[0]];if(i!==void 0){this.morphTargetInfluences=[],this.morphTargetDictionary={};for(let s=0,r=i.length;s<r;s++){let o=i[s].name||String(s);this.morphTargetInfluences.push(0),this.morphTargetDictionary[o]=s}}}}};function Lu(a,e,t,n,i,s,r){let o=a.geometry.attributes.position;if(Wu.fromBufferAttribute(o,i),qu.fromBufferAttribute(o,s),t.distanceSqToSegment(Wu,qu,_h,dx)>n)return;_h.applyMatrix4(a.matrixWorld);let u=e.ray.origin.distanceTo(_h);if(!(u<e.near||u>e.far))return{distance:u,point:dx.clone().applyMatrix4(a.matrixWorld),index:r,face:null,faceIndex:null,barycoord:null,object:a}}var fx=new T,hx=new T,co=class extends Da{constructor(e,t){super(e,t),this.isLineSegments=!0,this.type="LineSegments"}computeLineDistances(){let e=this.geometry;if(e.index===null){let t=e.attributes.position,n=[];for(let i=0,s=t.count;i<s;i+=2)fx.fromBufferAttribute(t,i),hx.fromBufferAttribute(t,i+1),n[i]=i===0?0:n[i-1],n[i+1]=n[i]+fx.distanceTo(hx);e.setAttribute("lineDistance",new at(n,1))}else Se("LineSegments.computeLineDistances(): Computation only possible with non-indexed BufferGeometry.");return this}},fo=class extends Da{constructor(e,t){super(e,t),this.isLineLoop=!0,this.type="LineLoop"}},sr=class extends sn{constructor(e){super(),this.isPointsMaterial=!0,this.type="PointsMaterial",this.color=new we(16777215),this.map=null,this.alphaMap=null,this.size=1,this.sizeAttenuation=!0,this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.color.copy(e.color),this.map=e.map,this.alphaMap=e.alphaMap,this.size=e.size,this.sizeAttenuation=e.sizeAttenuation,this.fog=e.fog,this}},px=new Oe,wh=new Un,Au=new an,Iu=new T,ho=class extends it{constructor(e=new mt,t=new sr){super(),this.isPoints=!0,this.type="Points",this.geometry=e,this.material=t,this.morphTargetDictionary=void 0,this.morphTargetInfluences=void 0,this.updateMorphTargets()}copy(e,t){return super.copy(e,t),e.morphTargetInfluences!==void 0?this.morphTargetInfluences=e.morphTargetInfluences.slice():this.morphTargetInfluences=void 0,e.morphTargetDictionary!==void 0?this.morphTargetDictionary=Object.assign({},e.morphTargetDictionary):this.morphTargetDictionary=void 0,this.material=Array.isArray(e.material)?e.material.slice():e.material,this.geometry=e.geometry,this}intersectsFrustum(e){return e.intersectsObject(this)}raycast(e,t){let n=this.geometry,i=this.matrixWorld,s=e.params.Points.threshold,r=n.drawRange;if(n.boundingSphere===null&&n.computeBoundingSphere(),Au.copy(n.boundingSphere),Au.applyMatrix4(i),Au.radius+=s,e.ray.intersectsSphere(Au)===!1)return;px.copy(i).invert(),wh.copy(e.ray).applyMatrix4(px);let o=s/i.getMaxScaleOnAxis(),l=o*o,u=n.index,d=n.attributes.position;if(u!==null){let f=Math.max(0,r.start),h=Math.min(u.count,r.start+r.count);for(let m=f,_=h;m<_;m++){let g=u.getX(m);Iu.fromBufferAttribute(d,g),mx(Iu,g,l,i,e,t,this)}}else{let f=Math.max(0,r.start),h=Math.min(d.count,r.start+r.count);for(let m=f,_=h;m<_;m++)Iu.fromBufferAttribute(d,m),mx(Iu,m,l,i,e,t,this)}}updateMorphTargets(){let t=this.geometry.morphAttributes,n=Object.keys(t);if(n.length>0){let i=t[n[0]];if(i!==void 0){this.morphTargetInfluences=[],this.morphTargetDictionary={};for(let s=0,r=i.length;s<r;s++){let o=i[s].name||String(s);this.morphTargetInfluences.push(0),this.morphTargetDictionary[o]=s}}}}};function mx(a,e,t,n,i,s,r){let o=wh.distanceSqToPoint(a);if(o<t){let l=new T;wh.closestPointToPoint(a,l),l.applyMatrix4(n);let u=i.ray.origin.distanceTo(l);if(u<i.near||u>i.far)return;s.push({distance:u,distanceToRay:Math.sqrt(o),point:l,index:e,face:null,faceIndex:null,barycoord:null,object:r})}}var po=class extends Tt{constructor(e=[],t=Ga,n,i,s,r,o,l,u,c){super(e,t,n,i,s,r,o,l,u,c),this.isCubeTexture=!0,this.flipY=!1}get images(){return this.image}set images(e){this.image=e}},Ki=class extends Tt{constructor(e,t,n,i,s,r,o,l,u){super(e,t,n,i,s,r,o,l,u),this.isCanvasTexture=!0,this.needsUpdate=!0}};var Fa=class extends Tt{constructor(e,t,n=ta,i,s,r,o=ft,l=ft,u,c=ua,d=1){if(c!==ua&&c!==_a)throw new Error("THREE.DepthTexture: format must be either THREE.DepthFormat or THREE.DepthStencilFormat");let f={width:e,height:t,depth:d};super(f,i,s,r,o,l,c,n,u),this.isDepthTexture=!0,this.flipY=!1,this.generateMipmaps=!1,this.compareFunction=null}copy(e){return super.copy(e),this.source=new Js(Object.assign({},e.image)),this.compareFunction=e.compareFunction,this}toJSON(e){let t=super.toJSON(e);return t.compareFunction=this.compareFunction,t}},mo=class extends Fa{constructor(e,t=ta,n=Ga,i,s,r=ft,o=ft,l,u=ua){let c={width:e,height:e,depth:1},d=[c,c,c,c,c,c];super(e,e,t,n,i,s,r,o,l,u),this.image=d,this.isCubeDepthTexture=!0,this.isCubeTexture=!0}get images(){return this.image}set images(e){this.image=e}},go=class extends Tt{constructor(e=null){super(),this.sourceTexture=e,this.isExternalTexture=!0}copy(e){return super.copy(e),this.sourceTexture=e.sourceTexture,this}},da=class a extends mt{constructor(e=1,t=1,n=1,i=1,s=1,r=1){super(),this.type="BoxGeometry",this.parameters={width:e,height:t,depth:n,widthSegments:i,heightSegments:s,depthSegments:r};let o=this;i=Math.floor(i),s=Math.floor(s),r=Math.floor(r);let l=[],u=[],c=[],d=[],f=0,h=0;m("z","y","x",-1,-1,n,t,e,r,s,0),m("z","y","x",1,-1,n,t,-e,r,s,1),m("x","z","y",1,1,e,n,t,i,r,2),m("x","z","y",1,-1,e,n,-t,i,r,3),m("x","y","z",1,-1,e,t,n,i,s,4),m("x","y","z",-1,-1,e,t,-n,i,s,5),this.setIndex(l),this.setAttribute("position",new at(u,3)),this.setAttribute("normal",new at(c,3)),this.setAttribute("uv",new at(d,2));function m(_,g,p,S,I,b,w,L,x,M,F){let C=b/x,N=w/M,U=b/2,D=w/2,H=L/2,W=x+1,J=M+1,V=0,j=0,q=new T;for(let Q=0;Q<J;Q++){let xe=Q*N-D;for(let ye=0;ye<W;ye++){let Ke=ye*C-U;q[_]=Ke*S,q[g]=xe*I,q[p]=H,u.push(q.x,q.y,q.z),q[_]=0,q[g]=0,q[p]=L>0?1:-1,c.push(q.x,q.y,q.z),d.push(ye/x),d.push(1-Q/M),V+=1}}for(let Q=0;Q<M;Q++)for(let xe=0;xe<x;xe++){let ye=f+xe+W*Q,Ke=f+xe+W*(Q+1),Z=f+(xe+1)+W*(Q+1),pe=f+(xe+1)+W*Q;l.push(ye,Ke,pe),l.push(Ke,Z,pe),j+=6}o.addGroup(h,j,F),h+=j,f+=V}}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.width,e.height,e.depth,e.widthSegments,e.heightSegments,e.depthSegments)}};var xo=class a extends mt{constructor(e=1,t=32,n=0,i=Math.PI*2){super(),this.type="CircleGeometry",this.parameters={radius:e,segments:t,thetaStart:n,thetaLength:i},t=Math.max(3,t);let s=[],r=[],o=[],l=[],u=new T,c=new _e;r.push(0,0,0),o.push(0,0,1),l.push(.5,.5);for(let d=0,f=3;d<=t;d++,f+=3){let h=n+d/t*i;u.x=e*Math.cos(h),u.y=e*Math.sin(h),r.push(u.x,u.y,u.z),o.push(0,0,1),c.x=(r[f]/e+1)/2,c.y=(r[f+1]/e+1)/2,l.push(c.x,c.y)}for(let d=1;d<=t;d++)s.push(d,d+1,0);this.setIndex(s),this.setAttribute("position",new at(r,3)),this.setAttribute("normal",new at(o,3)),this.setAttribute("uv",new at(l,2))}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.radius,e.segments,e.thetaStart,e.thetaLength)}},Zi=class a extends mt{constructor(e=1,t=1,n=1,i=32,s=1,r=!1,o=0,l=Math.PI*2){super(),this.type="CylinderGeometry",this.parameters={radiusTop:e,radiusBottom:t,height:n,radialSegments:i,heightSegments:s,openEnded:r,thetaStart:o,thetaLength:l};let u=this;i=Math.floor(i),s=Math.floor(s);let c=[],d=[],f=[],h=[],m=0,_=[],g=n/2,p=0;S(),r===!1&&(e>0&&I(!0),t>0&&I(!1)),this.setIndex(c),this.setAttribute("position",new at(d,3)),this.setAttribute("normal",new at(f,3)),this.setAttribute("uv",new at(h,2));function S(){let b=new T,w=new T,L=0,x=(t-e)/n;for(let M=0;M<=s;M++){let F=[],C=M/s,N=C*(t-e)+e;for(let U=0;U<=i;U++){let D=U/i,H=D*l+o,W=Math.sin(H),J=Math.cos(H);w.x=N*W,w.y=-C*n+g,w.z=N*J,d.push(w.x,w.y,w.z),b.set(W,x,J).normalize(),f.push(b.x,b.y,b.z),h.push(D,1-C),F.push(m++)}_.push(F)}for(let M=0;M<i;M++)for(let F=0;F<s;F++){let C=_[F][M],N=_[F+1][M],U=_[F+1][M+1],D=_[F][M+1];(e>0||F!==0)&&(c.push(C,N,D),L+=3),(t>0||F!==s-1)&&(c.push(N,U,D),L+=3)}u.addGroup(p,L,0),p+=L}function I(b){let w=m,L=new _e,x=new T,M=0,F=b===!0?e:t,C=b===!0?1:-1;for(let U=1;U<=i;U++)d.push(0,g*C,0),f.push(0,C,0),h.push(.5,.5),m++;let N=m;for(let U=0;U<=i;U++){let H=U/i*l+o,W=Math.cos(H),J=Math.sin(H);x.x=F*J,x.y=g*C,x.z=F*W,d.push(x.x,x.y,x.z),f.push(0,C,0),L.x=W*.5+.5,L.y=J*.5*C+.5,h.push(L.x,L.y),m++}for(let U=0;U<i;U++){let D=w+U,H=N+U;b===!0?c.push(H,H+1,D):c.push(H+1,H,D),M+=3}u.addGroup(p,M,b===!0?1:2),p+=M}}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.radiusTop,e.radiusBottom,e.height,e.radialSegments,e.heightSegments,e.openEnded,e.thetaStart,e.thetaLength)}};var Bn=class a extends mt{constructor(e=1,t=1,n=1,i=1){super(),this.type="PlaneGeometry",this.parameters={width:e,height:t,widthSegments:n,heightSegments:i};let s=e/2,r=t/2,o=Math.floor(n),l=Math.floor(i),u=o+1,c=l+1,d=e/o,f=t/l,h=[],m=[],_=[],g=[];for(let p=0;p<c;p++){let S=p*f-r;for(let I=0;I<u;I++){let b=I*d-s;m.push(b,-S,0),_.push(0,0,1),g.push(I/o),g.push(1-p/l)}}for(let p=0;p<l;p++)for(let S=0;S<o;S++){let I=S+u*p,b=S+u*(p+1),w=S+1+u*(p+1),L=S+1+u*p;h.push(I,b,L),h.push(b,w,L)}this.setIndex(h),this.setAttribute("position",new at(m,3)),this.setAttribute("normal",new at(_,3)),this.setAttribute("uv",new at(g,2))}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.width,e.height,e.widthSegments,e.heightSegments)}},_o=class a extends mt{constructor(e=.5,t=1,n=32,i=1,s=0,r=Math.PI*2){super(),this.type="RingGeometry",this.parameters={innerRadius:e,outerRadius:t,thetaSegments:n,phiSegments:i,thetaStart:s,thetaLength:r},n=Math.max(3,n),i=Math.max(1,i);let o=[],l=[],u=[],c=[],d=e,f=(t-e)/i,h=new T,m=new _e;for(let _=0;_<=i;_++){for(let g=0;g<=n;g++){let p=s+g/n*r;h.x=d*Math.cos(p),h.y=d*Math.sin(p),l.push(h.x,h.y,h.z),u.push(0,0,1),m.x=(h.x/t+1)/2,m.y=(h.y/t+1)/2,c.push(m.x,m.y)}d+=f}for(let _=0;_<i;_++){let g=_*(n+1);for(let p=0;p<n;p++){let S=p+g,I=S,b=S+n+1,w=S+n+2,L=S+1;o.push(I,b,L),o.push(b,w,L)}}this.setIndex(o),this.setAttribute("position",new at(l,3)),this.setAttribute("normal",new at(u,3)),this.setAttribute("uv",new at(c,2))}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.innerRadius,e.outerRadius,e.thetaSegments,e.phiSegments,e.thetaStart,e.thetaLength)}};var rr=class a extends mt{constructor(e=1,t=32,n=16,i=0,s=Math.PI*2,r=0,o=Math.PI){super(),this.type="SphereGeometry",this.parameters={radius:e,widthSegments:t,heightSegments:n,phiStart:i,phiLength:s,thetaStart:r,thetaLength:o},t=Math.max(3,Math.floor(t)),n=Math.max(2,Math.floor(n));let l=Math.min(r+o,Math.PI),u=0,c=[],d=new T,f=new T,h=[],m=[],_=[],g=[];for(let p=0;p<=n;p++){let S=[],I=p/n,b=r+I*o,w=e*Math.cos(b),L=Math.sqrt(e*e-w*w),x=0;p===0&&r===0?x=.5/t:p===n&&l===Math.PI&&(x=-.5/t);for(let M=0;M<=t;M++){let F=M/t,C=i+F*s;d.x=-L*Math.cos(C),d.y=w,d.z=L*Math.sin(C),m.push(d.x,d.y,d.z),f.copy(d).normalize(),_.push(f.x,f.y,f.z),g.push(F+x,1-I),S.push(u++)}c.push(S)}for(let p=0;p<n;p++)for(let S=0;S<t;S++){let I=c[p][S+1],b=c[p][S],w=c[p+1][S],L=c[p+1][S+1];(p!==0||r>0)&&h.push(I,b,L),(p!==n-1||l<Math.PI)&&h.push(b,w,L)}this.setIndex(h),this.setAttribute("position",new at(m,3)),this.setAttribute("normal",new at(_,3)),this.setAttribute("uv",new at(g,2))}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.radius,e.widthSegments,e.heightSegments,e.phiStart,e.phiLength,e.thetaStart,e.thetaLength)}};var So=class a extends mt{constructor(e=1,t=.4,n=12,i=48,s=Math.PI*2,r=0,o=Math.PI*2){super(),this.type="TorusGeometry",this.parameters={radius:e,tube:t,radialSegments:n,tubularSegments:i,arc:s,thetaStart:r,thetaLength:o},n=Math.floor(n),i=Math.floor(i);let l=[],u=[],c=[],d=[],f=new T,h=new T,m=new T;for(let _=0;_<=n;_++){let g=r+_/n*o;for(let p=0;p<=i;p++){let S=p/i*s;h.x=(e+t*Math.cos(g))*Math.cos(S),h.y=(e+t*Math.cos(g))*Math.sin(S),h.z=t*Math.sin(g),u.push(h.x,h.y,h.z),f.x=e*Math.cos(S),f.y=e*Math.sin(S),m.subVectors(h,f).normalize(),c.push(m.x,m.y,m.z),d.push(p/i),d.push(_/n)}}for(let _=1;_<=n;_++)for(let g=1;g<=i;g++){let p=(i+1)*_+g-1,S=(i+1)*(_-1)+g-1,I=(i+1)*(_-1)+g,b=(i+1)*_+g;l.push(p,S,b),l.push(S,I,b)}this.setIndex(l),this.setAttribute("position",new at(u,3)),this.setAttribute("normal",new at(c,3)),this.setAttribute("uv",new at(d,2))}copy(e){return super.copy(e),this.parameters=Object.assign({},e.parameters),this}static fromJSON(e){return new a(e.radius,e.tube,e.radialSegments,e.tubularSegments,e.arc,e.thetaStart,e.thetaLength)}};function ns(a){let e={};for(let t in a){e[t]={};for(let n in a[t]){let i=a[t][n];if(gx(i))i.isRenderTargetTexture?(Se("UniformsUtils: Textures of render targets cannot be cloned via cloneUniforms() or mergeUniforms()."),e[t][n]=null):e[t][n]=i.clone();else if(Array.isArray(i))if(gx(i[0])){let s=[];for(let r=0,o=i.length;r<o;r++)s[r]=i[r].clone();e[t][n]=s}else e[t][n]=i.slice();else e[t][n]=i}}return e}function on(a){let e={};for(let t=0;t<a.length;t++){let n=ns(a[t]);for(let i in n)e[i]=n[i]}return e}function gx(a){return a&&(a.isColor||a.isMatrix3||a.isMatrix4||a.isVector2||a.isVector3||a.isVector4||a.isTexture||a.isQuaternion)}function XM(a){let e=[];for(let t=0;t<a.length;t++)e.push(a[t].clone());return e}function cp(a){let e=a.getRenderTarget();return e===null?a.outputColorSpace:e.isXRRenderTarget===!0?e.texture.colorSpace:qe.workingColorSpace}var h0={clone:ns,merge:on},YM=`void main() {
	gl_Position = projectionMatrix * modelViewMatrix * vec4( position, 1.0 );
}`,KM=`void main() {
	gl_FragColor = vec4( 1.0, 0.0, 0.0, 1.0 );
}`,fa=class extends sn{constructor(e){super(),this.isShaderMaterial=!0,this.type="ShaderMaterial",this.defines={},this.uniforms={},this.uniformsGroups=[],this.vertexShader=YM,this.fragmentShader=KM,this.linewidth=1,this.wireframe=!1,this.wireframeLinewidth=1,this.fog=!1,this.lights=!1,this.clipping=!1,this.forceSinglePass=!0,this.extensions={clipCullDistance:!1,multiDraw:!1},this.defaultAttributeValues={color:[1,1,1],uv:[0,0],uv1:[0,0]},this.index0AttributeName=void 0,this.uniformsNeedUpdate=!1,this.glslVersion=null,e!==void 0&&this.setValues(e)}copy(e){return super.copy(e),this.fragmentShader=e.fragmentShader,this.vertexShader=e.vertexShader,this.uniforms=ns(e.uniforms),this.uniformsGroups=XM(e.uniformsGroups),this.defines=Object.assign({},e.defines),this.linewidth=e.linewidth,this.wireframe=e.wireframe,this.wireframeLinewidth=e.wireframeLinewidth,this.fog=e.fog,this.lights=e.lights,this.clipping=e.clipping,this.extensions=Object.assign({},e.extensions),this.glslVersion=e.glslVersion,this.defaultAttributeValues=Object.assign({},e.defaultAttributeValues),this.index0AttributeName=e.index0AttributeName,this.uniformsNeedUpdate=e.uniformsNeedUpdate,this}toJSON(e){let t=super.toJSON(e);t.glslVersion=this.glslVersion,t.uniforms={};for(let i in this.uniforms){let r=this.uniforms[i].value;r&&r.isTexture?t.uniforms[i]={type:"t",value:r.toJSON(e).uuid}:r&&r.isColor?t.uniforms[i]={type:"c",value:r.getHex()}:r&&r.isVector2?t.uniforms[i]={type:"v2",value:r.toArray()}:r&&r.isVector3?t.uniforms[i]={type:"v3",value:r.toArray()}:r&&r.isVector4?t.uniforms[i]={type:"v4",value:r.toArray()}:r&&r.isMatrix3?t.uniforms[i]={type:"m3",value:r.toArray()}:r&&r.isMatrix4?t.uniforms[i]={type:"m4",value:r.toArray()}:t.uniforms[i]={value:r}}Object.keys(this.defines).length>0&&(t.defines=this.defines),t.vertexShader=this.vertexShader,t.fragmentShader=this.fragmentShader,t.lights=this.lights,t.clipping=this.clipping;let n={};for(let i in this.extensions)this.extensions[i]===!0&&(n[i]=!0);return Object.keys(n).length>0&&(t.extensions=n),t}fromJSON(e,t){if(super.fromJSON(e,t),e.uniforms!==void 0)for(let n in e.uniforms){let i=e.uniforms[n];switch(this.uniforms[n]={},i.type){case"t":this.uniforms[n].value=t[i.value]||null;break;case"c":this.uniforms[n].value=new we().setHex(i.value);break;case"v2":this.uniforms[n].value=new _e().fromArray(i.value);break;case"v3":this.uniforms[n].value=new T().fromArray(i.value);break;case"v4":this.uniforms[n].value=new je().fromArray(i.value);break;case"m3":this.uniforms[n].value=new Ne().fromArray(i.value);break;case"m4":this.uniforms[n].value=new Oe().fromArray(i.value);break;default:this.uniforms[n].value=i.value}}if(e.defines!==void 0&&(this.defines=e.defines),e.vertexShader!==void 0&&(this.vertexShader=e.vertexShader),e.fragmentShader!==void 0&&(this.fragmentShader=e.fragmentShader),e.glslVersion!==void 0&&(this.glslVersion=e.glslVersion),e.extensions!==void 0)for(let n in e.extensions)this.extensions[n]=e.extensions[n];return e.lights!==void 0&&(this.lights=e.lights),e.clipping!==void 0&&(this.clipping=e.clipping),this}},Xu=class extends fa{constructor(e){super(e),this.isRawShaderMaterial=!0,this.type="RawShaderMaterial"}},Ji=class extends sn{constructor(e){super(),this.isMeshStandardMaterial=!0,this.type="MeshStandardMaterial",this.defines={STANDARD:""},this.color=new we(16777215),this.roughness=1,this.metalness=0,this.map=null,this.lightMap=null,this.lightMapIntensity=1,this.aoMap=null,this.aoMapIntensity=1,this.emissive=new we(0),this.emissiveIntensity=1,this.emissiveMap=null,this.bumpMap=null,this.bumpScale=1,this.normalMap=null,this.normalMapType=Vo,this.normalScale=new _e(1,1),this.displacementMap=null,this.displacementScale=1,this.displacementBias=0,this.roughnessMap=null,this.metalnessMap=null,this.alphaMap=null,this.envMap=null,this.envMapRotation=new ca,this.envMapIntensity=1,this.wireframe=!1,this.wireframeLinewidth=1,this.wireframeLinecap="round",this.wireframeLinejoin="round",this.flatShading=!1,this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.defines={STANDARD:""},this.color.copy(e.color),this.roughness=e.roughness,this.metalness=e.metalness,this.map=e.map,this.lightMap=e.lightMap,this.lightMapIntensity=e.lightMapIntensity,this.aoMap=e.aoMap,this.aoMapIntensity=e.aoMapIntensity,this.emissive.copy(e.emissive),this.emissiveMap=e.emissiveMap,this.emissiveIntensity=e.emissiveIntensity,this.bumpMap=e.bumpMap,this.bumpScale=e.bumpScale,this.normalMap=e.normalMap,this.normalMapType=e.normalMapType,this.normalScale.copy(e.normalScale),this.displacementMap=e.displacementMap,this.displacementScale=e.displacementScale,this.displacementBias=e.displacementBias,this.roughnessMap=e.roughnessMap,this.metalnessMap=e.metalnessMap,this.alphaMap=e.alphaMap,this.envMap=e.envMap,this.envMapRotation.copy(e.envMapRotation),this.envMapIntensity=e.envMapIntensity,this.wireframe=e.wireframe,this.wireframeLinewidth=e.wireframeLinewidth,this.wireframeLinecap=e.wireframeLinecap,this.wireframeLinejoin=e.wireframeLinejoin,this.flatShading=e.flatShading,this.fog=e.fog,this}},hn=class extends Ji{constructor(e){super(),this.isMeshPhysicalMaterial=!0,this.defines={STANDARD:"",PHYSICAL:""},this.type="MeshPhysicalMaterial",this.anisotropyRotation=0,this.anisotropyMap=null,this.clearcoatMap=null,this.clearcoatRoughness=0,this.clearcoatRoughnessMap=null,this.clearcoatNormalScale=new _e(1,1),this.clearcoatNormalMap=null,this.diffuseRoughnessMap=null,this.ior=1.5,this.iridescenceMap=null,this.iridescenceIOR=1.3,this.iridescenceThicknessMinimum=100,this.iridescenceThicknessMaximum=400,this.iridescenceThicknessMap=null,this.sheenColor=new we(0),this.sheenColorMap=null,this.sheenRoughness=1,this.sheenRoughnessMap=null,this.transmissionMap=null,this.thickness=0,this.thicknessMap=null,this.attenuationDistance=1/0,this.attenuationColor=new we(1,1,1),this.specularIntensity=1,this.specularIntensityMap=null,this.specularColor=new we(1,1,1),this.specularColorMap=null,this._anisotropy=0,this._clearcoat=0,this._diffuseRoughness=0,this._dispersion=0,this._iridescence=0,this._retroreflectivity=0,this._sheen=0,this._transmission=0,this.setValues(e)}get anisotropy(){return this._anisotropy}set anisotropy(e){this._anisotropy>0!=e>0&&this.version++,this._anisotropy=e}get clearcoat(){return this._clearcoat}set clearcoat(e){this._clearcoat>0!=e>0&&this.version++,this._clearcoat=e}get diffuseRoughness(){return this._diffuseRoughness}set diffuseRoughness(e){this._diffuseRoughness>0!=e>0&&this.version++,this._diffuseRoughness=e}get iridescence(){return this._iridescence}set iridescence(e){this._iridescence>0!=e>0&&this.version++,this._iridescence=e}get dispersion(){return this._dispersion}set dispersion(e){this._dispersion>0!=e>0&&this.version++,this._dispersion=e}get reflectivity(){return Ve(2.5*(this.ior-1)/(this.ior+1),0,1)}set reflectivity(e){this.ior=(1+.4*e)/(1-.4*e)}get retroreflectivity(){return this._retroreflectivity}set retroreflectivity(e){this._retroreflectivity>0!=e>0&&this.version++,this._retroreflectivity=e}get sheen(){return this._sheen}set sheen(e){this._sheen>0!=e>0&&this.version++,this._sheen=e}get transmission(){return this._transmission}set transmission(e){this._transmission>0!=e>0&&this.version++,this._transmission=e}get iridescenceThicknessRange(){return Nn('MeshPhysicalMaterial: The "iridescenceThicknessRange" property has been replaced by "iridescenceThicknessMinimum" and "iridescenceThicknessMaximum".'),[this.iridescenceThicknessMinimum,this.iridescenceThicknessMaximum]}set iridescenceThicknessRange(e){Nn('MeshPhysicalMaterial: The "iridescenceThicknessRange" property has been replaced by "iridescenceThicknessMinimum" and "iridescenceThicknessMaximum".'),this.iridescenceThicknessMinimum=e[0],this.iridescenceThicknessMaximum=e[1]}copy(e){return super.copy(e),this.defines={STANDARD:"",PHYSICAL:""},this.anisotropy=e.anisotropy,this.anisotropyRotation=e.anisotropyRotation,this.anisotropyMap=e.anisotropyMap,this.clearcoat=e.clearcoat,this.clearcoatMap=e.clearcoatMap,this.clearcoatRoughness=e.clearcoatRoughness,this.clearcoatRoughnessMap=e.clearcoatRoughnessMap,this.clearcoatNormalMap=e.clearcoatNormalMap,this.clearcoatNormalScale.copy(e.clearcoatNormalScale),this.diffuseRoughness=e.diffuseRoughness,this.diffuseRoughnessMap=e.diffuseRoughnessMap,this.dispersion=e.dispersion,this.ior=e.ior,this.iridescence=e.iridescence,this.iridescenceMap=e.iridescenceMap,this.iridescenceIOR=e.iridescenceIOR,this.iridescenceThicknessMinimum=e.iridescenceThicknessMinimum,this.iridescenceThicknessMaximum=e.iridescenceThicknessMaximum,this.iridescenceThicknessMap=e.iridescenceThicknessMap,this.retroreflectivity=e.retroreflectivity,this.sheen=e.sheen,this.sheenColor.copy(e.sheenColor),this.sheenColorMap=e.sheenColorMap,this.sheenRoughness=e.sheenRoughness,this.sheenRoughnessMap=e.sheenRoughnessMap,this.transmission=e.transmission,this.transmissionMap=e.transmissionMap,this.thickness=e.thickness,this.thicknessMap=e.thicknessMap,this.attenuationDistance=e.attenuationDistance,this.attenuationColor.copy(e.attenuationColor),this.specularIntensity=e.specularIntensity,this.specularIntensityMap=e.specularIntensityMap,this.specularColor.copy(e.specularColor),this.specularColorMap=e.specularColorMap,this}};var Oa=class extends sn{constructor(e){super(),this.isMeshLambertMaterial=!0,this.type="MeshLambertMaterial",this.color=new we(16777215),this.map=null,this.lightMap=null,this.lightMapIntensity=1,this.aoMap=null,this.aoMapIntensity=1,this.emissive=new we(0),this.emissiveIntensity=1,this.emissiveMap=null,this.bumpMap=null,this.bumpScale=1,this.normalMap=null,this.normalMapType=Vo,this.normalScale=new _e(1,1),this.displacementMap=null,this.displacementScale=1,this.displacementBias=0,this.specularMap=null,this.alphaMap=null,this.envMap=null,this.envMapRotation=new ca,this.combine=sc,this.reflectivity=1,this.envMapIntensity=1,this.refractionRatio=.98,this.wireframe=!1,this.wireframeLinewidth=1,this.wireframeLinecap="round",this.wireframeLinejoin="round",this.flatShading=!1,this.fog=!0,this.setValues(e)}copy(e){return super.copy(e),this.color.copy(e.color),this.map=e.map,this.lightMap=e.lightMap,this.lightMapIntensity=e.lightMapIntensity,this.aoMap=e.aoMap,this.aoMapIntensity=e.aoMapIntensity,this.emissive.copy(e.emissive),this.emissiveMap=e.emissiveMap,this.emissiveIntensity=e.emissiveIntensity,this.bumpMap=e.bumpMap,this.bumpScale=e.bumpScale,this.normalMap=e.normalMap,this.normalMapType=e.normalMapType,this.normalScale.copy(e.normalScale),this.displacementMap=e.displacementMap,this.displacementScale=e.displacementScale,this.displacementBias=e.displacementBias,this.specularMap=e.specularMap,this.alphaMap=e.alphaMap,this.envMap=e.envMap,this.envMapRotation.copy(e.envMapRotation),this.combine=e.combine,this.reflectivity=e.reflectivity,this.envMapIntensity=e.envMapIntensity,this.refractionRatio=e.refractionRatio,this.wireframe=e.wireframe,this.wireframeLinewidth=e.wireframeLinewidth,this.wireframeLinecap=e.wireframeLinecap,this.wireframeLinejoin=e.wireframeLinejoin,this.flatShading=e.flatShading,this.fog=e.fog,this}},or=class extends sn{constructor(e){super(),this.isMeshDepthMaterial=!0,this.type="MeshDepthMaterial",this.depthPacking=Qx,this.map=null,this.alphaMap=null,this.displacementMap=null,this.displacementScale=1,this.displacementBias=0,this.wireframe=!1,this.wireframeLinewidth=1,this.setValues(e)}copy(e){return super.copy(e),this.depthPacking=e.depthPacking,this.map=e.map,this.alphaMap=e.alphaMap,this.displacementMap=e.displacementMap,this.displacementScale=e.displacementScale,this.displacementBias=e.displacementBias,this.wireframe=e.wireframe,this.wireframeLinewidth=e.wireframeLinewidth,this}},Yu=class extends sn{constructor(e){super(),this.isMeshDistanceMaterial=!0,this.type="MeshDistanceMaterial",this.map=null,this.alphaMap=null,this.displacementMap=null,this.displacementScale=1,this.displacementBias=0,this.setValues(e)}copy(e){return super.copy(e),this.map=e.map,this.alphaMap=e.alphaMap,this.displacementMap=e.displacementMap,this.displacementScale=e.displacementScale,this.displacementBias=e.displacementBias,this}};function ri(a,e){return!a||a.constructor===e?a:typeof e.BYTES_PER_ELEMENT=="number"?new e(a):Array.prototype.slice.call(a)}function jr(a){return a!==void 0&&a.inTangents!==void 0&&a.outTangents!==void 0}function ZM(a){function e(i,s){return a[i]-a[s]}let t=a.length,n=new Array(t);for(let i=0;i!==t;++i)n[i]=i;return n.sort(e),n}function xx(a,e,t){let n=a.length,i=new a.constructor(n);for(let s=0,r=0;r!==n;++s){let o=t[s]*e;for(let l=0;l!==e;++l)i[r++]=a[o+l]}return i}function JM(a,e,t,n){let i=1,s=a[0];for(;s!==void 0&&s[n]===void 0;)s=a[i++];if(s===void 0)return;let r=s[n];if(r!==void 0)if(Array.isArray(r))do r=s[n],r!==void 0&&(e.push(s.time),t.push(...r)),s=a[i++];while(s!==void 0);else if(r.toArray!==void 0)do r=s[n],r!==void 0&&(e.push(s.time),r.toArray(t,t.length)),s=a[i++];while(s!==void 0);else do r=s[n],r!==void 0&&(e.push(s.time),t.push(r)),s=a[i++];while(s!==void 0)}var ha=class{constructor(e,t,n,i){this.parameterPositions=e,this._cachedIndex=0,this.resultBuffer=i!==void 0?i:new t.constructor(n),this.sampleValues=t,this.valueSize=n,this.settings=null,this.DefaultSettings_={}}evaluate(e){let t=this.parameterPositions,n=this._cachedIndex,i=t[n],s=t[n-1];e:{t:{let r;n:{a:if(!(e<i)){for(let o=n+2;;){if(i===void 0){if(e<s)break a;return n=t.length,this._cachedIndex=n,this.copySampleValue_(n-1)}if(n===o)break;if(s=i,i=t[++n],e<i)break t}r=t.length;break n}if(!(e>=s)){let o=t[1];e<o&&(n=2,s=o);for(let l=n-2;;){if(s===void 0)return this._cachedIndex=0,this.copySampleValue_(0);if(n===l)break;if(i=s,s=t[--n-1],e>=s)break t}r=n,n=0;break n}break e}for(;n<r;){let o=n+r>>>1;e<t[o]?r=o:n=o+1}if(i=t[n],s=t[n-1],s===void 0)return this._cachedIndex=0,this.copySampleValue_(0);if(i===void 0)return n=t.length,this._cachedIndex=n,this.copySampleValue_(n-1)}this._cachedIndex=n,this.intervalChanged_(n,s,i)}return this.interpolate_(n,s,e,i)}getSettings_(){return this.settings||this.DefaultSettings_}copySampleValue_(e){let t=this.resultBuffer,n=this.sampleValues,i=this.valueSize,s=e*i;for(let r=0;r!==i;++r)t[r]=n[s+r];return t}interpolate_(){throw new Error("THREE.Interpolant: Call to abstract method.")}intervalChanged_(){}},Ku=class extends ha{constructor(e,t,n,i){super(e,t,n,i),this._weightPrev=-0,this._offsetPrev=-0,this._weightNext=-0,this._offsetNext=-0,this.DefaultSettings_={endingStart:Lh,endingEnd:Lh}}intervalChanged_(e,t,n){let i=this.parameterPositions,s=e-2,r=e+1,o=i[s],l=i[r];if(o===void 0)switch(this.getSettings_().endingStart){case Ah:s=e,o=2*t-n;break;case Ih:s=i.length-2,o=t+i[s]-i[s+1];break;default:s=e,o=n}if(l===void 0)switch(this.getSettings_().endingEnd){case Ah:r=e,l=2*n-t;break;case Ih:r=1,l=n+i[1]-i[0];break;default:r=e-1,l=t}let u=(n-t)*.5,c=this.valueSize;this._weightPrev=u/(t-o),this._weightNext=u/(l-n),this._offsetPrev=s*c,this._offsetNext=r*c}interpolate_(e,t,n,i){let s=this.resultBuffer,r=this.sampleValues,o=this.valueSize,l=e*o,u=l-o,c=this._offsetPrev,d=this._offsetNext,f=this._weightPrev,h=this._weightNext,m=(n-t)/(i-t),_=m*m,g=_*m,p=-f*g+2*f*_-f*m,S=(1+f)*g+(-1.5-2*f)*_+(-.5+f)*m+1,I=(-1-h)*g+(1.5+h)*_+.5*m,b=h*g-h*_;for(let w=0;w!==o;++w)s[w]=p*r[c+w]+S*r[u+w]+I*r[l+w]+b*r[d+w];return s}},Zu=class extends ha{constructor(e,t,n,i){super(e,t,n,i)}interpolate_(e,t,n,i){let s=this.resultBuffer,r=this.sampleValues,o=this.valueSize,l=e*o,u=l-o,c=(n-t)/(i-t),d=1-c;for(let f=0;f!==o;++f)s[f]=r[u+f]*d+r[l+f]*c;return s}},Ju=class extends ha{constructor(e,t,n,i){super(e,t,n,i)}interpolate_(e){return this.copySampleValue_(e-1)}},$u=class extends ha{interpolate_(e,t,n,i){let s=this.resultBuffer,r=this.sampleValues,o=this.valueSize,l=e*o,u=l-o,c=this.inTangents,d=this.outTangents;if(!c||!d){let m=(n-t)/(i-t),_=1-m;for(let g=0;g!==o;++g)s[g]=r[u+g]*_+r[l+g]*m;return s}let f=o*2,h=e-1;for(let m=0;m!==o;++m){let _=r[u+m],g=r[l+m],p=h*f+m*2,S=d[p],I=d[p+1],b=e*f+m*2,w=c[b],L=c[b+1],x=jM(n,t,S,w,i);s[m]=p0(x,_,I,L,g)}return s}};function p0(a,e,t,n,i){let s=1-a;return s*s*s*e+3*s*s*a*t+3*s*a*a*n+a*a*a*i}function $M(a,e,t,n,i){let s=1-a;return 3*s*s*(t-e)+6*s*a*(n-t)+3*a*a*(i-n)}function jM(a,e,t,n,i){let s=(a-e)/(i-e);for(let r=0;r<8;r++){let o=p0(s,e,t,n,i)-a;if(Math.abs(o)<1e-10)break;let l=$M(s,e,t,n,i);if(Math.abs(l)<1e-10)break;s=Math.max(0,Math.min(1,s-o/l))}return s}var _n=class{constructor(e,t,n,i){if(e===void 0)throw new Error("THREE.KeyframeTrack: track name is undefined");if(t===void 0||t.length===0)throw new Error("THREE.KeyframeTrack: no keyframes in track named "+e);this.name=e,this.times=ri(t,this.TimeBufferType),this.values=ri(n,this.ValueBufferType),this.setInterpolation(i||this.DefaultInterpolation)}static toJSON(e){let t=e.constructor,n;if(t.toJSON!==this.toJSON)n=t.toJSON(e);else{n={name:e.name,times:ri(e.times,Array),values:ri(e.values,Array)};let i=e.getInterpolation();i!==e.DefaultInterpolation&&(n.interpolation=i),jr(e.settings)&&(n.settings={inTangents:ri(e.settings.inTangents,Array),outTangents:ri(e.settings.outTangents,Array)})}return n.type=e.ValueTypeName,n}InterpolantFactoryMethodDiscrete(e){return new Ju(this.times,this.values,this.getValueSize(),e)}InterpolantFactoryMethodLinear(e){return new Zu(this.times,this.values,this.getValueSize(),e)}InterpolantFactoryMethodSmooth(e){return new Ku(this.times,this.values,this.getValueSize(),e)}InterpolantFactoryMethodBezier(e){let t=new $u(this.times,this.values,this.getValueSize(),e);return this.settings&&(t.inTangents=this.settings.inTangents,t.outTangents=this.settings.outTangents),t}setInterpolation(e){let t;switch(e){case Wi:t=this.InterpolantFactoryMethodDiscrete;break;case qi:t=this.InterpolantFactoryMethodLinear;break;case Ru:t=this.InterpolantFactoryMethodSmooth;break;case bh:t=this.InterpolantFactoryMethodBezier;break}if(t===void 0){let n="unsupported interpolation for "+this.ValueTypeName+" keyframe track named "+this.name;if(this.createInterpolant===void 0)if(e!==this.DefaultInterpolation)this.setInterpolation(this.DefaultInterpolation);else throw new Error(n);return Se("KeyframeTrack:",n),this}return this.createInterpolant=t,this}getInterpolation(){switch(this.createInterpolant){case this.InterpolantFactoryMethodDiscrete:return Wi;case this.InterpolantFactoryMethodLinear:return qi;case this.InterpolantFactoryMethodSmooth:return Ru;case this.InterpolantFactoryMethodBezier:return bh}}getValueSize(){return this.values.length/this.times.length}shift(e){if(e!==0){let t=this.times;for(let n=0,i=t.length;n!==i;++n)t[n]+=e;jr(this.settings)&&(_x(this.settings.inTangents,e),_x(this.settings.outTangents,e))}return this}scale(e){if(e!==1){let t=this.times;for(let n=0,i=t.length;n!==i;++n)t[n]*=e;jr(this.settings)&&(Sx(this.settings.inTangents,e),Sx(this.settings.outTangents,e))}return this}trim(e,t){let n=this.times,i=n.length,s=0,r=i-1;for(;s!==i&&n[s]<e;)++s;for(;r!==-1&&n[r]>t;)--r;if(++r,s!==0||r!==i){s>=r&&(r=Math.max(r,1),s=r-1);let o=this.getValueSize();this.times=n.slice(s,r),this.values=this.values.slice(s*o,r*o)}return this}validate(){let e=!0,t=this.getValueSize();t-Math.floor(t)!==0&&(Ee("KeyframeTrack: Invalid value size in track.",this),e=!1);let n=this.times,i=this.values,s=n.length;s===0&&(Ee("KeyframeTrack: Track is empty.",this),e=!1);let r=null;for(let o=0;o!==s;o++){let l=n[o];if(typeof l=="number"&&isNaN(l)){Ee("KeyframeTrack: Time is not a valid number.",this,o,l),e=!1;break}if(r!==null&&r>l){Ee("KeyframeTrack: Out of order keys.",this,o,l,r),e=!1;break}r=l}if(i!==void 0&&uM(i))for(let o=0,l=i.length;o!==l;++o){let u=i[o];if(isNaN(u)){Ee("KeyframeTrack: Value is not a valid number.",this,o,u),e=!1;break}}return e}optimize(){let e=this.times.slice(),t=this.values.slice(),n=this.getValueSize(),i=this.getInterpolation()===Ru,s=e.length-1,r=1;for(let o=1;o<s;++o){let l=!1,u=e[o],c=e[o+1];if(u!==c&&(o!==1||u!==e[0]))if(i)l=!0;else{let d=o*n,f=d-n,h=d+n;for(let m=0;m!==n;++m){let _=t[d+m];if(_!==t[f+m]||_!==t[h+m]){l=!0;break}}}if(l){if(o!==r){e[r]=e[o];let d=o*n,f=r*n;for(let h=0;h!==n;++h)t[f+h]=t[d+h]}++r}}if(s>0){e[r]=e[s];for(let o=s*n,l=r*n,u=0;u!==n;++u)t[l+u]=t[o+u];++r}return r!==e.length?(this.times=e.slice(0,r),this.values=t.slice(0,r*n)):(this.times=e,this.values=t),this}clone(){let e=this.times.slice(),t=this.values.slice(),n=this.constructor,i=new n(this.name,e,t);return i.createInterpolant=this.createInterpolant,jr(this.settings)&&(i.settings={inTangents:this.settings.inTangents.slice(),outTangents:this.settings.outTangents.slice()}),i}};function _x(a,e){for(let t=0,n=a.length;t!==n;t+=2)a[t]+=e}function Sx(a,e){for(let t=0,n=a.length;t!==n;t+=2)a[t]*=e}_n.prototype.ValueTypeName="";_n.prototype.TimeBufferType=Float32Array;_n.prototype.ValueBufferType=Float32Array;_n.prototype.DefaultInterpolation=qi;var Na=class extends _n{constructor(e,t,n){super(e,t,n)}};Na.prototype.ValueTypeName="bool";Na.prototype.ValueBufferType=Array;Na.prototype.DefaultInterpolation=Wi;Na.prototype.InterpolantFactoryMethodLinear=void 0;Na.prototype.InterpolantFactoryMethodSmooth=void 0;var yo=class extends _n{constructor(e,t,n,i){super(e,t,n,i)}};yo.prototype.ValueTypeName="color";var Ua=class extends _n{constructor(e,t,n,i){super(e,t,n,i)}};Ua.prototype.ValueTypeName="number";var ju=class extends ha{constructor(e,t,n,i){super(e,t,n,i)}interpolate_(e,t,n,i){let s=this.resultBuffer,r=this.sampleValues,o=this.valueSize,l=(n-t)/(i-t),u=e*o;for(let c=u+o;u!==c;u+=4)yt.slerpFlat(s,0,r,u-o,r,u,l);return s}},Ba=class extends _n{constructor(e,t,n,i){super(e,t,n,i)}InterpolantFactoryMethodLinear(e){return new ju(this.times,this.values,this.getValueSize(),e)}};Ba.prototype.ValueTypeName="quaternion";Ba.prototype.InterpolantFactoryMethodSmooth=void 0;var ka=class extends _n{constructor(e,t,n){super(e,t,n)}};ka.prototype.ValueTypeName="string";ka.prototype.ValueBufferType=Array;ka.prototype.DefaultInterpolation=Wi;ka.prototype.InterpolantFactoryMethodLinear=void 0;ka.prototype.InterpolantFactoryMethodSmooth=void 0;var ci=class extends _n{constructor(e,t,n,i){super(e,t,n,i)}};ci.prototype.ValueTypeName="vector";var vo=class{constructor(e="",t=-1,n=[],i=jx){this.name=e,this.tracks=n,this.duration=t,this.blendMode=i,this.uuid=Sa(),this.userData={},this.duration<0&&this.resetDuration()}static parse(e){let t=[],n=e.tracks,i=1/(e.fps||1);for(let r=0,o=n.length;r!==o;++r)t.push(eb(n[r]).scale(i));let s=new this(e.name,e.duration,t,e.blendMode);return s.uuid=e.uuid,s.userData=JSON.parse(e.userData||"{}"),s}static toJSON(e){let t=[],n=e.tracks,i={name:e.name,duration:e.duration,tracks:t,uuid:e.uuid,blendMode:e.blendMode,userData:JSON.stringify(e.userData)};for(let s=0,r=n.length;s!==r;++s)t.push(_n.toJSON(n[s]));return i}static CreateFromMorphTargetSequence(e,t,n,i){let s=t.length,r=[];for(let o=0;o<s;o++){let l=[],u=[];l.push((o+s-1)%s,o,(o+1)%s),u.push(0,1,0);let c=ZM(l);l=xx(l,1,c),u=xx(u,1,c),!i&&l[0]===0&&(l.push(s),u.push(u[0])),r.push(new Ua(".morphTargetInfluences["+t[o].name+"]",l,u).scale(1/n))}return new this(e,-1,r)}static findByName(e,t){let n=e;if(!Array.isArray(e)){let i=e;n=i.geometry&&i.geometry.animations||i.animations}for(let i=0;i<n.length;i++)if(n[i].name===t)return n[i];return null}static CreateClipsFromMorphTargetSequences(e,t,n){let i={},s=/^([\w-]*?)([\d]+)$/;for(let o=0,l=e.length;o<l;o++){let u=e[o],c=u.name.match(s);if(c&&c.length>1){let d=c[1],f=i[d];f||(i[d]=f=[]),f.push(u)}}let r=[];for(let o in i)r.push(this.CreateFromMorphTargetSequence(o,i[o],t,n));return r}resetDuration(){let e=this.tracks,t=0;for(let n=0,i=e.length;n!==i;++n){let s=this.tracks[n];t=Math.max(t,s.times[s.times.length-1])}return this.duration=t,this}trim(){for(let e=0;e<this.tracks.length;e++)this.tracks[e].trim(0,this.duration);return this}validate(){let e=!0;for(let t=0;t<this.tracks.length;t++)e=e&&this.tracks[t].validate();return e}optimize(){for(let e=0;e<this.tracks.length;e++)this.tracks[e].optimize();return this}clone(){let e=[];for(let n=0;n<this.tracks.length;n++)e.push(this.tracks[n].clone());let t=new this.constructor(this.name,this.duration,e,this.blendMode);return t.userData=JSON.parse(JSON.stringify(this.userData)),t}toJSON(){return this.constructor.toJSON(this)}};function QM(a){switch(a.toLowerCase()){case"scalar":case"double":case"float":case"number":case"integer":return Ua;case"vector":case"vector2":case"vector3":case"vector4":return ci;case"color":return yo;case"quaternion":return Ba;case"bool":case"boolean":return Na;case"string":return ka}throw new Error("THREE.KeyframeTrack: Unsupported typeName: "+a)}function eb(a){if(a.type===void 0)throw new Error("THREE.KeyframeTrack: track type undefined, can not parse");let e=QM(a.type);if(a.times===void 0){let n=[],i=[];JM(a.keys,n,i,"value"),a.times=n,a.values=i}let t;return e.parse!==void 0?t=e.parse(a):t=new e(a.name,a.times,a.values,a.interpolation),jr(a.settings)&&(t.settings={inTangents:ri(a.settings.inTangents,Float32Array),outTangents:ri(a.settings.outTangents,Float32Array)}),t}var la={enabled:!1,files:{},add:function(a,e){this.enabled!==!1&&(yx(a)||(this.files[a]=e))},get:function(a){if(this.enabled!==!1&&!yx(a))return this.files[a]},remove:function(a){delete this.files[a]},clear:function(){this.files={}}};function yx(a){try{let e=a.slice(a.indexOf(":")+1);return new URL(e).protocol==="blob:"}catch{return!1}}var Qu=class{constructor(e,t,n){let i=this,s=!1,r=0,o=0,l,u=[];this.onStart=void 0,this.onLoad=e,this.onProgress=t,this.onError=n,this._abortController=null,this.itemStart=function(c){o++,s===!1&&i.onStart!==void 0&&i.onStart(c,r,o),s=!0},this.itemEnd=function(c){r++,i.onProgress!==void 0&&i.onProgress(c,r,o),r===o&&(s=!1,i.onLoad!==void 0&&i.onLoad())},this.itemError=function(c){i.onError!==void 0&&i.onError(c)},this.resolveURL=function(c){return c=c.normalize("NFC"),l?l(c):c},this.setURLModifier=function(c){return l=c,this},this.addHandler=function(c,d){return u.push(c,d),this},this.removeHandler=function(c){let d=u.indexOf(c);return d!==-1&&u.splice(d,2),this},this.getHandler=function(c){for(let d=0,f=u.length;d<f;d+=2){let h=u[d],m=u[d+1];if(h.global&&(h.lastIndex=0),h.test(c))return m}return null},this.abort=function(){return this.abortController.abort(),this._abortController=null,this}}get abortController(){return this._abortController||(this._abortController=new AbortController),this._abortController}},m0=new Qu,pa=class{constructor(e){this.manager=e!==void 0?e:m0,this.crossOrigin="anonymous",this.withCredentials=!1,this.path="",this.resourcePath="",this.requestHeader={},this.priority="auto",this.cache="default",typeof __THREE_DEVTOOLS__<"u"&&__THREE_DEVTOOLS__.dispatchEvent(new CustomEvent("observe",{detail:this}))}load(){}loadAsync(e,t){let n=this;return new Promise(function(i,s){n.load(e,i,t,s)})}parse(){}setCrossOrigin(e){return this.crossOrigin=e,this}setWithCredentials(e){return this.withCredentials=e,this}setPath(e){return this.path=e,this}setResourcePath(e){return this.resourcePath=e,this}setRequestHeader(e){return this.requestHeader=e,this}setPriority(e){return this.priority=e,this}setCache(e){return this.cache=e,this}abort(){return this}};pa.DEFAULT_MATERIAL_NAME="__DEFAULT";var Ea={},Th=class extends Error{constructor(e,t){super(e),this.response=t}},lr=class extends pa{constructor(e){super(e),this.mimeType="",this.responseType="",this._abortController=new AbortController}load(e,t,n,i){e===void 0&&(e=""),this.path!==void 0&&(e=this.path+e),e=this.manager.resolveURL(e);let s=la.get(`file:${e}`);if(s!==void 0){this.manager.itemStart(e),setTimeout(()=>{t&&t(s),this.manager.itemEnd(e)},0);return}if(Ea[e]!==void 0){Ea[e].push({onLoad:t,onProgress:n,onError:i});return}Ea[e]=[],Ea[e].push({onLoad:t,onProgress:n,onError:i});let r=new Request(e,{headers:new Headers(this.requestHeader),credentials:this.withCredentials?"include":"same-origin",priority:this.priority,cache:this.cache,signal:typeof AbortSignal.any=="function"?AbortSignal.any([this._abortController.signal,this.manager.abortController.signal]):this._abortController.signal}),o=this.mimeType,l=this.responseType;fetch(r).then(u=>{if(u.status===200||u.status===0){if(u.status===0&&Se("FileLoader: HTTP Status 0 received."),typeof ReadableStream>"u"||u.body===void 0||u.body.getReader===void 0)return u;let c=Ea[e],d=u.body.getReader(),f=u.headers.get("X-File-Size")||u.headers.get("Content-Length"),h=f?parseInt(f):0,m=h!==0,_=0,g=new ReadableStream({start(p){S();function S(){d.read().then(({done:I,value:b})=>{if(I)p.close();else{_+=b.byteLength;let w=new ProgressEvent("progress",{lengthComputable:m,loaded:_,total:h});for(let L=0,x=c.length;L<x;L++){let M=c[L];M.onProgress&&M.onProgress(w)}p.enqueue(b),S()}},I=>{p.error(I)})}}});return new Response(g)}else throw new Th(`fetch for "${u.url}" responded with ${u.status}: ${u.statusText}`,u)}).then(u=>{switch(l){case"arraybuffer":return u.arrayBuffer();case"blob":return u.blob();case"document":return u.text().then(c=>new DOMParser().parseFromString(c,o));case"json":return u.json();default:if(o==="")return u.text();{let d=/charset="?([^;"\s]*)"?/i.exec(o),f=d&&d[1]?d[1].toLowerCase():void 0,h=new TextDecoder(f);return u.arrayBuffer().then(m=>h.decode(m))}}}).then(u=>{la.add(`file:${e}`,u);let c=Ea[e];delete Ea[e];for(let d=0,f=c.length;d<f;d++){let h=c[d];h.onLoad&&h.onLoad(u)}}).catch(u=>{let c=Ea[e];if(c===void 0)throw this.manager.itemError(e),u;delete Ea[e];for(let d=0,f=c.length;d<f;d++){let h=c[d];h.onError&&h.onError(u)}this.manager.itemError(e)}).finally(()=>{this.manager.itemEnd(e)}),this.manager.itemStart(e)}setResponseType(e){return this.responseType=e,this}setMimeType(e){return this.mimeType=e,this}abort(){return this._abortController.abort(),this._abortController=new AbortController,this}};var zs=new WeakMap,ec=class extends pa{constructor(e){super(e)}load(e,t,n,i){this.path!==void 0&&(e=this.path+e),e=this.manager.resolveURL(e);let s=this,r=la.get(`image:${e}`);if(r!==void 0){if(r.complete===!0)s.manager.itemStart(e),setTimeout(function(){t&&t(r),s.manager.itemEnd(e)},0);else{let d=zs.get(r);d===void 0&&(d=[],zs.set(r,d)),d.push({onLoad:t,onError:i})}return r}let o=Ks("img");function l(){c(),t&&t(this);let d=zs.get(this)||[];for(let f=0;f<d.length;f++){let h=d[f];h.onLoad&&h.onLoad(this)}zs.delete(this),s.manager.itemEnd(e)}function u(d){c(),i&&i(d),la.remove(`image:${e}`);let f=zs.get(this)||[];for(let h=0;h<f.length;h++){let m=f[h];m.onError&&m.onError(d)}zs.delete(this),s.manager.itemError(e),s.manager.itemEnd(e)}function c(){o.removeEventListener("load",l,!1),o.removeEventListener("error",u,!1)}return o.addEventListener("load",l,!1),o.addEventListener("error",u,!1),e.slice(0,5)!=="data:"&&this.crossOrigin!==void 0&&(o.crossOrigin=this.crossOrigin),la.add(`image:${e}`,o),s.manager.itemStart(e),o.fetchPriority=this.priority,o.src=e,o}};var Mo=class extends pa{constructor(e){super(e)}load(e,t,n,i){let s=new Tt,r=new ec(this.manager);return r.setPriority(this.priority),r.setCache(this.cache),r.setCrossOrigin(this.crossOrigin),r.setPath(this.path),r.load(e,function(o){s.image=o,s.needsUpdate=!0,t!==void 0&&t(s)},n,i),s}},$i=class extends it{static registerNode(e){this.prototype._lightNode=e}constructor(e,t=1){super(),this.isLight=!0,this.type="Light",this.color=new we(e),this.intensity=t}copy(e,t){return super.copy(e,t),this.color.copy(e.color),this.intensity=e.intensity,this}toJSON(e){let t=super.toJSON(e);return t.object.color=this.color.getHex(),t.object.intensity=this.intensity,t}},bo=class extends $i{constructor(e,t,n){super(e,n),this.isHemisphereLight=!0,this.type="HemisphereLight",this.position.copy(it.DEFAULT_UP),this.updateMatrix(),this.groundColor=new we(t)}copy(e,t){return super.copy(e,t),this.groundColor.copy(e.groundColor),this}toJSON(e){let t=super.toJSON(e);return t.object.groundColor=this.groundColor.getHex(),t}},Sh=new Oe,vx=new T,Mx=new T,ur=class{constructor(e){this.camera=e,this.intensity=1,this.bias=0,this.biasNode=null,this.filterNode=null,this.shadowNode=null,this.normalBias=0,this.radius=1,this.blurSamples=8,this.mapSize=new _e(512,512),this.mapType=Sn,this.map=null,this.mapPass=null,this.matrix=new Oe,this.autoUpdate=!0,this.needsUpdate=!1,this._frustum=new li,this._frameExtents=new _e(1,1),this._viewportCount=1,this._viewports=[new je(0,0,1,1)]}getViewportCount(){return this._viewportCount}getCamera(){return this.camera}getFrustum(){return this._frustum}updateMatrices(e){let t=this.camera;vx.setFromMatrixPosition(e.matrixWorld),t.position.copy(vx),Mx.setFromMatrixPosition(e.target.matrixWorld),t.lookAt(Mx),t.updateMatrixWorld(),this._updateMatrix(t,this.matrix,this._frustum)}_updateMatrix(e,t,n,i){Sh.multiplyMatrices(e.projectionMatrix,e.matrixWorldInverse),n.setFromProjectionMatrix(Sh,e.coordinateSystem,e.reversedDepth);let s=this._frameExtents,r=i?i.z/s.x:1,o=i?i.w/s.y:1,l=i?i.x/s.x:0,u=i?i.y/s.y:0;e.coordinateSystem===Ys||e.reversedDepth?t.set(.5*r,0,0,.5*r+l,0,.5*o,0,.5*o+u,0,0,1,0,0,0,0,1):t.set(.5*r,0,0,.5*r+l,0,.5*o,0,.5*o+u,0,0,.5,.5,0,0,0,1),t.multiply(Sh)}getViewport(e){return this._viewports[e]}getFrameExtents(){return this._frameExtents}dispose(){this.map&&this.map.dispose(),this.mapPass&&this.mapPass.dispose()}copy(e){return this.camera=e.camera.clone(),this.intensity=e.intensity,this.bias=e.bias,this.radius=e.radius,this.autoUpdate=e.autoUpdate,this.needsUpdate=e.needsUpdate,this.normalBias=e.normalBias,this.blurSamples=e.blurSamples,this.mapSize.copy(e.mapSize),this.mapType=e.mapType,this.biasNode=e.biasNode,this.filterNode=e.filterNode,this}clone(){return new this.constructor().copy(this)}toJSON(){let e={};return e.intensity=this.intensity,e.bias=this.bias,e.normalBias=this.normalBias,e.radius=this.radius,e.autoUpdate=this.autoUpdate,e.blurSamples=this.blurSamples,e.mapSize=this.mapSize.toArray(),e.mapType=this.mapType,e.camera=this.camera.toJSON(!1).object,delete e.camera.matrix,e}},wu=new T,Tu=new yt,oa=new T,Lo=class extends it{constructor(){super(),this.isCamera=!0,this.type="Camera",this.matrixWorldInverse=new Oe,this.projectionMatrix=new Oe,this.projectionMatrixInverse=new Oe,this.coordinateSystem=On,this._reversedDepth=!1}get reversedDepth(){return this._reversedDepth}copy(e,t){return super.copy(e,t),this.matrixWorldInverse.copy(e.matrixWorldInverse),this.projectionMatrix.copy(e.projectionMatrix),this.projectionMatrixInverse.copy(e.projectionMatrixInverse),this.coordinateSystem=e.coordinateSystem,this}getWorldDirection(e){return super.getWorldDirection(e).negate()}updateMatrixWorld(e){super.updateMatrixWorld(e),this.matrixWorld.decompose(wu,Tu,oa),oa.x===1&&oa.y===1&&oa.z===1?this.matrixWorldInverse.copy(this.matrixWorld).invert():this.matrixWorldInverse.compose(wu,Tu,oa.set(1,1,1)).invert()}updateWorldMatrix(e,t,n=!1){let i=super.updateWorldMatrix(e,t,n);return this.matrixWorld.decompose(wu,Tu,oa),oa.x===1&&oa.y===1&&oa.z===1?this.matrixWorldInverse.copy(this.matrixWorld).invert():this.matrixWorldInverse.compose(wu,Tu,oa.set(1,1,1)).invert(),i}clone(){return new this.constructor().copy(this)}},si=new T,bx=new _e,Lx=new _e,wt=class extends Lo{constructor(e=50,t=1,n=.1,i=2e3){super(),this.isPerspectiveCamera=!0,this.type="PerspectiveCamera",this.fov=e,this.zoom=1,this.near=n,this.far=i,this.focus=10,this.aspect=t,this.view=null,this.filmGauge=35,this.filmOffset=0,this.updateProjectionMatrix()}copy(e,t){return super.copy(e,t),this.fov=e.fov,this.zoom=e.zoom,this.near=e.near,this.far=e.far,this.focus=e.focus,this.aspect=e.aspect,this.view=e.view===null?null:Object.assign({},e.view),this.filmGauge=e.filmGauge,this.filmOffset=e.filmOffset,this}setFocalLength(e){let t=.5*this.getFilmHeight()/e;this.fov=Xi*2*Math.atan(t),this.updateProjectionMatrix()}getFocalLength(){let e=Math.tan(Qr*.5*this.fov);return .5*this.getFilmHeight()/e}getEffectiveFOV(){return Xi*2*Math.atan(Math.tan(Qr*.5*this.fov)/this.zoom)}getFilmWidth(){return this.filmGauge*Math.min(this.aspect,1)}getFilmHeight(){return this.filmGauge/Math.max(this.aspect,1)}getViewBounds(e,t,n){si.set(-1,-1,.5).applyMatrix4(this.projectionMatrixInverse),t.set(si.x,si.y).multiplyScalar(-e/si.z),si.set(1,1,.5).applyMatrix4(this.projectionMatrixInverse),n.set(si.x,si.y).multiplyScalar(-e/si.z)}getViewSize(e,t){return this.getViewBounds(e,bx,Lx),t.subVectors(Lx,bx)}setViewOffset(e,t,n,i,s,r){this.aspect=e/t,this.view===null&&(this.view={enabled:!0,fullWidth:1,fullHeight:1,offsetX:0,offsetY:0,width:1,height:1}),this.view.enabled=!0,this.view.fullWidth=e,this.view.fullHeight=t,this.view.offsetX=n,this.view.offsetY=i,this.view.width=s,this.view.height=r,this.updateProjectionMatrix()}clearViewOffset(){this.view!==null&&(this.view.enabled=!1),this.updateProjectionMatrix()}updateProjectionMatrix(){let e=this.near,t=e*Math.tan(Qr*.5*this.fov)/this.zoom,n=2*t,i=this.aspect*n,s=-.5*i,r=this.view;if(this.view!==null&&this.view.enabled){let l=r.fullWidth,u=r.fullHeight;s+=r.offsetX*i/l,t-=r.offsetY*n/u,i*=r.width/l,n*=r.height/u}let o=this.filmOffset;o!==0&&(s+=e*o/this.getFilmWidth()),this.projectionMatrix.makePerspective(s,s+i,t,t-n,e,this.far,this.coordinateSystem,this.reversedDepth),this.projectionMatrixInverse.copy(this.projectionMatrix).invert()}toJSON(e){let t=super.toJSON(e);return t.object.fov=this.fov,t.object.zoom=this.zoom,t.object.near=this.near,t.object.far=this.far,t.object.focus=this.focus,t.object.aspect=this.aspect,this.view!==null&&(t.object.view=Object.assign({},this.view)),t.object.filmGauge=this.filmGauge,t.object.filmOffset=this.filmOffset,t}},Ch=class extends ur{constructor(){super(new wt(50,1,.5,500)),this.isSpotLightShadow=!0,this.focus=1,this.aspect=1}updateMatrices(e){let t=this.camera,n=Xi*2*e.angle*this.focus,i=this.mapSize.width/this.mapSize.height*this.aspect,s=e.distance||t.far;(n!==t.fov||i!==t.aspect||s!==t.far)&&(t.fov=n,t.aspect=i,t.far=s,t.updateProjectionMatrix()),super.updateMatrices(e)}copy(e){return super.copy(e),this.focus=e.focus,this.aspect=e.aspect,this}toJSON(){let e=super.toJSON();return e.focus=this.focus,e.aspect=this.aspect,e}},Ao=class extends $i{constructor(e,t,n=0,i=Math.PI/3,s=0,r=2){super(e,t),this.isSpotLight=!0,this.type="SpotLight",this.position.copy(it.DEFAULT_UP),this.updateMatrix(),this.target=new it,this.distance=n,this.angle=i,this.penumbra=s,this.decay=r,this.map=null,this.shadow=new Ch}get power(){return this.intensity*Math.PI}set power(e){this.intensity=e/Math.PI}dispose(){super.dispose(),this.shadow.dispose()}copy(e,t){return super.copy(e,t),this.distance=e.distance,this.angle=e.angle,this.penumbra=e.penumbra,this.decay=e.decay,this.target=e.target.clone(),this.map=e.map,this.shadow=e.shadow.clone(),this}toJSON(e){let t=super.toJSON(e);return t.object.distance=this.distance,t.object.angle=this.angle,t.object.decay=this.decay,t.object.penumbra=this.penumbra,t.object.target=this.target.uuid,this.map&&this.map.isTexture&&(t.object.map=this.map.toJSON(e).uuid),t.object.shadow=this.shadow.toJSON(),t}},Eh=class extends ur{constructor(){super(new wt(90,1,.5,500)),this.isPointLightShadow=!0}},Io=class extends $i{constructor(e,t,n=0,i=2){super(e,t),this.isPointLight=!0,this.type="PointLight",this.distance=n,this.decay=i,this.shadow=new Eh}get power(){return this.intensity*4*Math.PI}set power(e){this.intensity=e/(4*Math.PI)}dispose(){super.dispose(),this.shadow.dispose()}copy(e,t){return super.copy(e,t),this.distance=e.distance,this.decay=e.decay,this.shadow=e.shadow.clone(),this}toJSON(e){let t=super.toJSON(e);return t.object.distance=this.distance,t.object.decay=this.decay,t.object.shadow=this.shadow.toJSON(),t}},ji=class extends Lo{constructor(e=-1,t=1,n=1,i=-1,s=.1,r=2e3){super(),this.isOrthographicCamera=!0,this.type="OrthographicCamera",this.zoom=1,this.view=null,this.left=e,this.right=t,this.top=n,this.bottom=i,this.near=s,this.far=r,this.updateProjectionMatrix()}copy(e,t){return super.copy(e,t),this.left=e.left,this.right=e.right,this.top=e.top,this.bottom=e.bottom,this.near=e.near,this.far=e.far,this.zoom=e.zoom,this.view=e.view===null?null:Object.assign({},e.view),this}setViewOffset(e,t,n,i,s,r){this.view===null&&(this.view={enabled:!0,fullWidth:1,fullHeight:1,offsetX:0,offsetY:0,width:1,height:1}),this.view.enabled=!0,this.view.fullWidth=e,this.view.fullHeight=t,this.view.offsetX=n,this.view.offsetY=i,this.view.width=s,this.view.height=r,this.updateProjectionMatrix()}clearViewOffset(){this.view!==null&&(this.view.enabled=!1),this.updateProjectionMatrix()}updateProjectionMatrix(){let e=(this.right-this.left)/(2*this.zoom),t=(this.top-this.bottom)/(2*this.zoom),n=(this.right+this.left)/2,i=(this.top+this.bottom)/2,s=n-e,r=n+e,o=i+t,l=i-t;if(this.view!==null&&this.view.enabled){let u=(this.right-this.left)/this.view.fullWidth/this.zoom,c=(this.top-this.bottom)/this.view.fullHeight/this.zoom;s+=u*this.view.offsetX,r=s+u*this.view.width,o-=c*this.view.offsetY,l=o-c*this.view.height}this.projectionMatrix.makeOrthographic(s,r,o,l,this.near,this.far,this.coordinateSystem,this.reversedDepth),this.projectionMatrixInverse.copy(this.projectionMatrix).invert()}toJSON(e){let t=super.toJSON(e);return t.object.zoom=this.zoom,t.object.left=this.left,t.object.right=this.right,t.object.top=this.top,t.object.bottom=this.bottom,t.object.near=this.near,t.object.far=this.far,this.view!==null&&(t.object.view=Object.assign({},this.view)),t}},Rh=class extends ur{constructor(){super(new ji(-5,5,5,-5,.5,500)),this.isDirectionalLightShadow=!0}},di=class extends $i{constructor(e,t){super(e,t),this.isDirectionalLight=!0,this.type="DirectionalLight",this.position.copy(it.DEFAULT_UP),this.updateMatrix(),this.target=new it,this.shadow=new Rh}dispose(){super.dispose(),this.shadow.dispose()}copy(e,t){return super.copy(e,t),this.target=e.target.clone(),this.shadow=e.shadow.clone(),this}toJSON(e){let t=super.toJSON(e);return t.object.shadow=this.shadow.toJSON(),t.object.target=this.target.uuid,t}};var Ha=class{static extractUrlBase(e){let t=e.lastIndexOf("/");return t===-1?"./":e.slice(0,t+1)}static resolveURL(e,t){return typeof e!="string"||e===""?"":(/^https?:\/\//i.test(t)&&/^\//.test(e)&&(t=t.replace(/(^https?:\/\/[^\/]+).*/i,"$1")),/^(https?:)?\/\//i.test(e)||/^data:.*,.*$/i.test(e)||/^blob:.*$/i.test(e)?e:t+e)}};var yh=new WeakMap,wo=class extends pa{constructor(e){super(e),this.isImageBitmapLoader=!0,typeof createImageBitmap>"u"&&Se("ImageBitmapLoader: createImageBitmap() not supported."),typeof fetch>"u"&&Se("ImageBitmapLoader: fetch() not supported."),this.options={premultiplyAlpha:"none"},this._abortController=new AbortController}setOptions(e){return this.options=e,this}load(e,t,n,i){e===void 0&&(e=""),this.path!==void 0&&(e=this.path+e),e=this.manager.resolveURL(e);let s=this,r=la.get(`image-bitmap:${e}`);if(r!==void 0){if(s.manager.itemStart(e),r.then){r.then(u=>{yh.has(r)===!0?(i&&i(yh.get(r)),s.manager.itemError(e),s.manager.itemEnd(e)):(t&&t(u),s.manager.itemEnd(e))});return}setTimeout(function(){t&&t(r),s.manager.itemEnd(e)},0);return}let o={};o.credentials=this.withCredentials||this.crossOrigin!=="anonymous"?"include":"same-origin",o.headers=this.requestHeader,o.priority=this.priority,o.cache=this.cache,o.signal=typeof AbortSignal.any=="function"?AbortSignal.any([this._abortController.signal,this.manager.abortController.signal]):this._abortController.signal;let l=fetch(e,o).then(function(u){return u.blob()}).then(function(u){return createImageBitmap(u,Object.assign({},s.options,{colorSpaceConversion:"none"}))}).then(function(u){return la.add(`image-bitmap:${e}`,u),t&&t(u),s.manager.itemEnd(e),u}).catch(function(u){i&&i(u),yh.set(l,u),la.remove(`image-bitmap:${e}`),s.manager.itemError(e),s.manager.itemEnd(e)});la.add(`image-bitmap:${e}`,l),s.manager.itemStart(e)}abort(){return this._abortController.abort(),this._abortController=new AbortController,this}},Cu,tc=class{static getContext(){return Cu===void 0&&(Cu=new(window.AudioContext||window.webkitAudioContext)),Cu}static setContext(e){Cu=e}};var Gs=-90,Vs=1,cr=class extends it{constructor(e,t,n){super(),this.type="CubeCamera",this.renderTarget=n,this.coordinateSystem=null,this.activeMipmapLevel=0;let i=new wt(Gs,Vs,e,t);i.layers=this.layers,this.add(i);let s=new wt(Gs,Vs,e,t);s.layers=this.layers,this.add(s);let r=new wt(Gs,Vs,e,t);r.layers=this.layers,this.add(r);let o=new wt(Gs,Vs,e,t);o.layers=this.layers,this.add(o);let l=new wt(Gs,Vs,e,t);l.layers=this.layers,this.add(l);let u=new wt(Gs,Vs,e,t);u.layers=this.layers,this.add(u)}updateCoordinateSystem(){let e=this.coordinateSystem,t=this.children.concat(),[n,i,s,r,o,l]=t;for(let u of t)this.remove(u);if(e===On)n.up.set(0,1,0),n.lookAt(1,0,0),i.up.set(0,1,0),i.lookAt(-1,0,0),s.up.set(0,0,-1),s.lookAt(0,1,0),r.up.set(0,0,1),r.lookAt(0,-1,0),o.up.set(0,1,0),o.lookAt(0,0,1),l.up.set(0,1,0),l.lookAt(0,0,-1);else if(e===Ys)n.up.set(0,-1,0),n.lookAt(-1,0,0),i.up.set(0,-1,0),i.lookAt(1,0,0),s.up.set(0,0,1),s.lookAt(0,1,0),r.up.set(0,0,-1),r.lookAt(0,-1,0),o.up.set(0,-1,0),o.lookAt(0,0,1),l.up.set(0,-1,0),l.lookAt(0,0,-1);else throw new Error("THREE.CubeCamera.updateCoordinateSystem(): Invalid coordinate system: "+e);for(let u of t)this.add(u),u.updateMatrixWorld()}update(e,t){this.parent===null&&this.updateMatrixWorld();let{renderTarget:n,activeMipmapLevel:i}=this;this.coordinateSystem!==e.coordinateSystem&&(this.coordinateSystem=e.coordinateSystem,this.updateCoordinateSystem());let[s,r,o,l,u,c]=this.children,d=e.getRenderTarget(),f=e.getActiveCubeFace(),h=e.getActiveMipmapLevel(),m=e.xr.enabled;e.xr.enabled=!1;let _=n.texture.mipmapsAutoUpdate;n.texture.mipmapsAutoUpdate=!1;let g=!1;e.isWebGLRenderer===!0?g=e.state.buffers.depth.getReversed():g=e.reversedDepthBuffer,e.setRenderTarget(n,0,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,s),e.setRenderTarget(n,1,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,r),e.setRenderTarget(n,2,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,o),e.setRenderTarget(n,3,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,l),e.setRenderTarget(n,4,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,u),n.texture.mipmapsAutoUpdate=_,e.setRenderTarget(n,5,i),g&&e.autoClear===!1&&e.clearDepth(),e.render(t,c),e.setRenderTarget(d,f,h),e.xr.enabled=m,n.texture.needsPMREMUpdate=!0}},nc=class extends wt{constructor(e=[]){super(),this.isArrayCamera=!0,this.isMultiViewCamera=!1,this.cameras=e,this.perCameraFrustumCulled=!1}},ac=class{constructor(){this._previousTime=0,this._currentTime=0,this._startTime=performance.now(),this._delta=0,this._elapsed=0,this._timescale=1,this._document=null,this._pageVisibilityHandler=null}connect(e){this._document=e,e.hidden!==void 0&&(this._pageVisibilityHandler=tb.bind(this),e.addEventListener("visibilitychange",this._pageVisibilityHandler,!1))}disconnect(){this._pageVisibilityHandler!==null&&(this._document.removeEventListener("visibilitychange",this._pageVisibilityHandler),this._pageVisibilityHandler=null),this._document=null}getDelta(){return this._delta/1e3}getElapsed(){return this._elapsed/1e3}getTimescale(){return this._timescale}setTimescale(e){return this._timescale=e,this}reset(){return this._currentTime=performance.now()-this._startTime,this}dispose(){this.disconnect()}update(e){return this._pageVisibilityHandler!==null&&this._document.hidden===!0?this._delta=0:(this._previousTime=this._currentTime,this._currentTime=(e!==void 0?e:performance.now())-this._startTime,this._delta=(this._currentTime-this._previousTime)*this._timescale,this._elapsed+=this._delta),this}};function tb(){this._document.hidden===!1&&this.reset()}var ki=new T,vh=new yt,nb=new T,Hi=new T,zi=new T,To=class extends it{constructor(){super(),this.type="AudioListener",this.context=tc.getContext(),this.gain=this.context.createGain(),this.gain.connect(this.context.destination),this.filter=null,this.timeDelta=0,this._timer=new ac}getInput(){return this.gain}removeFilter(){return this.filter!==null&&(this.gain.disconnect(this.filter),this.filter.disconnect(this.context.destination),this.gain.connect(this.context.destination),this.filter=null),this}getFilter(){return this.filter}setFilter(e){return this.filter!==null?(this.gain.disconnect(this.filter),this.filter.disconnect(this.context.destination)):this.gain.disconnect(this.context.destination),this.filter=e,this.gain.connect(this.filter),this.filter.connect(this.context.destination),this}getMasterVolume(){return this.gain.gain.value}setMasterVolume(e){return this.gain.gain.setTargetAtTime(e,this.context.currentTime,.01),this}updateMatrixWorld(e){super.updateMatrixWorld(e),this._timer.update();let t=this.context.listener;if(this.timeDelta=this._timer.getDelta(),this.matrixWorld.decompose(ki,vh,nb),Hi.set(0,0,-1).applyQuaternion(vh),zi.set(0,1,0).applyQuaternion(vh),t.positionX){let n=this.context.currentTime+this.timeDelta;t.positionX.linearRampToValueAtTime(ki.x,n),t.positionY.linearRampToValueAtTime(ki.y,n),t.positionZ.linearRampToValueAtTime(ki.z,n),t.forwardX.linearRampToValueAtTime(Hi.x,n),t.forwardY.linearRampToValueAtTime(Hi.y,n),t.forwardZ.linearRampToValueAtTime(Hi.z,n),t.upX.linearRampToValueAtTime(zi.x,n),t.upY.linearRampToValueAtTime(zi.y,n),t.upZ.linearRampToValueAtTime(zi.z,n)}else t.setPosition(ki.x,ki.y,ki.z),t.setOrientation(Hi.x,Hi.y,Hi.z,zi.x,zi.y,zi.z)}},ic=class extends it{constructor(e){super(),this.type="Audio",this.listener=e,this.context=e.context,this.gain=this.context.createGain(),this.gain.connect(e.getInput()),this.autoplay=!1,this.buffer=null,this.detune=0,this.loop=!1,this.loopStart=0,this.loopEnd=0,this.offset=0,this.duration=void 0,this.playbackRate=1,this.isPlaying=!1,this.hasPlaybackControl=!0,this.source=null,this.sourceType="empty",this._startedAt=0,this._progress=0,this._connected=!1,this.filters=[]}getOutput(){return this.gain}setNodeSource(e){return this.hasPlaybackControl=!1,this.sourceType="audioNode",this.source=e,this.connect(),this}setMediaElementSource(e){return this.hasPlaybackControl=!1,this.sourceType="mediaNode",this.source=this.context.createMediaElementSource(e),this.connect(),this}setMediaStreamSource(e){return this.hasPlaybackControl=!1,this.sourceType="mediaStreamNode",this.source=this.context.createMediaStreamSource(e),this.connect(),this}setBuffer(e){return this.buffer=e,this.sourceType="buffer",this.autoplay&&this.play(),this}play(e=0){if(this.isPlaying===!0){Se("Audio: Audio is already playing.");return}if(this.hasPlaybackControl===!1){Se("Audio: this Audio has no playback control.");return}this._startedAt=this.context.currentTime+e;let t=this.context.createBufferSource();return t.buffer=this.buffer,t.loop=this.loop,t.loopStart=this.loopStart,t.loopEnd=this.loopEnd,t.onended=this.onEnded.bind(this),t.start(this._startedAt,this._progress+this.offset,this.duration),this.isPlaying=!0,this.source=t,this.setDetune(this.detune),this.setPlaybackRate(this.playbackRate),this.connect()}pause(){if(this.hasPlaybackControl===!1){Se("Audio: this Audio has no playback control.");return}return this.isPlaying===!0&&(this._progress+=Math.max(this.context.currentTime-this._startedAt,0)*this.playbackRate,this.loop===!0&&(this._progress=this._progress%(this.duration||this.buffer.duration)),this.source.stop(),this.source.onended=null,this.isPlaying=!1),this}stop(e=0){if(this.hasPlaybackControl===!1){Se("Audio: this Audio has no playback control.");return}return this._progress=0,this.source!==null&&(this.source.stop(this.context.currentTime+e),this.source.onended=null),this.isPlaying=!1,this}connect(){if(this.filters.length>0){this.source.connect(this.filters[0]);for(let e=1,t=this.filters.length;e<t;e++)this.filters[e-1].connect(this.filters[e]);this.filters[this.filters.length-1].connect(this.getOutput())}else this.source.connect(this.getOutput());return this._connected=!0,this}disconnect(){if(this._connected!==!1){if(this.filters.length>0){this.source.disconnect(this.filters[0]);for(let e=1,t=this.filters.length;e<t;e++)this.filters[e-1].disconnect(this.filters[e]);this.filters[this.filters.length-1].disconnect(this.getOutput())}else this.source.disconnect(this.getOutput());return this._connected=!1,this}}getFilters(){return this.filters}setFilters(e){return e||(e=[]),this._connected===!0?(this.disconnect(),this.filters=e.slice(),this.connect()):this.filters=e.slice(),this}setDetune(e){return this.detune=e,this.isPlaying===!0&&this.source.detune!==void 0&&this.source.detune.setTargetAtTime(this.detune,this.context.currentTime,.01),this}getDetune(){return this.detune}getFilter(){return this.getFilters()[0]}setFilter(e){return this.setFilters(e?[e]:[])}setPlaybackRate(e){if(this.hasPlaybackControl===!1){Se("Audio: this Audio has no playback control.");return}return this.playbackRate=e,this.isPlaying===!0&&this.source.playbackRate.setTargetAtTime(this.playbackRate,this.context.currentTime,.01),this}getPlaybackRate(){return this.playbackRate}onEnded(){this.isPlaying=!1,this._progress=0}getLoop(){return this.hasPlaybackControl===!1?(Se("Audio: this Audio has no playback control."),!1):this.loop}setLoop(e){if(this.hasPlaybackControl===!1){Se("Audio: this Audio has no playback control.");return}return this.loop=e,this.isPlaying===!0&&(this.source.loop=this.loop),this}setLoopStart(e){return this.loopStart=e,this}setLoopEnd(e){return this.loopEnd=e,this}getVolume(){return this.gain.gain.value}setVolume(e){return this.gain.gain.setTargetAtTime(e,this.context.currentTime,.01),this}copy(e,t){return super.copy(e,t),e.sourceType!=="buffer"?(Se("Audio: Audio source type cannot be copied."),this):(this.autoplay=e.autoplay,this.buffer=e.buffer,this.detune=e.detune,this.loop=e.loop,this.loopStart=e.loopStart,this.loopEnd=e.loopEnd,this.offset=e.offset,this.duration=e.duration,this.playbackRate=e.playbackRate,this.hasPlaybackControl=e.hasPlaybackControl,this.sourceType=e.sourceType,this.filters=e.filters.slice(),this)}clone(e){return new this.constructor(this.listener).copy(this,e)}},Gi=new T,Ax=new yt,ab=new T,Vi=new T,Co=class extends ic{constructor(e){super(e),this.panner=this.context.createPanner(),this.panner.panningModel="HRTF",this.panner.connect(this.gain)}connect(){return super.connect(),this.panner.connect(this.gain),this}disconnect(){return super.disconnect(),this.panner.disconnect(this.gain),this}getOutput(){return this.panner}getRefDistance(){return this.panner.refDistance}setRefDistance(e){return this.panner.refDistance=e,this}getRolloffFactor(){return this.panner.rolloffFactor}setRolloffFactor(e){return this.panner.rolloffFactor=e,this}getDistanceModel(){return this.panner.distanceModel}setDistanceModel(e){return this.panner.distanceModel=e,this}getMaxDistance(){return this.panner.maxDistance}setMaxDistance(e){return this.panner.maxDistance=e,this}setDirectionalCone(e,t,n){return this.panner.coneInnerAngle=e,this.panner.coneOuterAngle=t,this.panner.coneOuterGain=n,this}updateMatrixWorld(e){if(super.updateMatrixWorld(e),this.hasPlaybackControl===!0&&this.isPlaying===!1)return;this.matrixWorld.decompose(Gi,Ax,ab),Vi.set(0,0,1).applyQuaternion(Ax);let t=this.panner;if(t.positionX){let n=this.context.currentTime+this.listener.timeDelta;t.positionX.linearRampToValueAtTime(Gi.x,n),t.positionY.linearRampToValueAtTime(Gi.y,n),t.positionZ.linearRampToValueAtTime(Gi.z,n),t.orientationX.linearRampToValueAtTime(Vi.x,n),t.orientationY.linearRampToValueAtTime(Vi.y,n),t.orientationZ.linearRampToValueAtTime(Vi.z,n)}else t.setPosition(Gi.x,Gi.y,Gi.z),t.setOrientation(Vi.x,Vi.y,Vi.z)}};var dp="\\[\\]\\.:\\/",ib=new RegExp("["+dp+"]","g"),fp="[^"+dp+"]",sb="[^"+dp.replace("\\.","")+"]",rb=/((?:WC+[\/:])*)/.source.replace("WC",fp),ob=/(WCOD+)?/.source.replace("WCOD",sb),lb=/(?:\.(WC+)(?:\[(.+)\])?)?/.source.replace("WC",fp),ub=/\.(WC+)(?:\[(.+)\])?/.source.replace("WC",fp),cb=new RegExp("^"+rb+ob+lb+ub+"$"),db=["material","materials","bones","map"],Eu=["__proto__","constructor","prototype"],Ph=class{constructor(e,t,n){let i=n||lt.parseTrackName(t);this._targetGroup=e,this._bindings=e.subscribe_(t,i)}getValue(e,t){this.bind();let n=this._targetGroup.nCachedObjects_,i=this._bindings[n];i!==void 0&&i.getValue(e,t)}setValue(e,t){let n=this._bindings;for(let i=this._targetGroup.nCachedObjects_,s=n.length;i!==s;++i)n[i].setValue(e,t)}bind(){let e=this._bindings;for(let t=this._targetGroup.nCachedObjects_,n=e.length;t!==n;++t)e[t].bind()}unbind(){let e=this._bindings;for(let t=this._targetGroup.nCachedObjects_,n=e.length;t!==n;++t)e[t].unbind()}},lt=class a{constructor(e,t,n){this.path=t,this.parsedPath=n||a.parseTrackName(t),this.node=a.findNode(e,this.parsedPath.nodeName),this.rootNode=e,this.getValue=this._getValue_unbound,this.setValue=this._setValue_unbound}static create(e,t,n){return e&&e.isAnimationObjectGroup?new a.Composite(e,t,n):new a(e,t,n)}static sanitizeNodeName(e){return e.replace(/\s/g,"_").replace(ib,"")}static parseTrackName(e){let t=cb.exec(e);if(t===null)throw new Error("THREE.PropertyBinding: Cannot parse trackName: "+e);let n={nodeName:t[2],objectName:t[3],objectIndex:t[4],propertyName:t[5],propertyIndex:t[6]},i=n.nodeName&&n.nodeName.lastIndexOf(".");if(i!==void 0&&i!==-1){let s=n.nodeName.substring(i+1);db.indexOf(s)!==-1&&(n.nodeName=n.nodeName.substring(0,i),n.objectName=s)}if(n.propertyName===null||n.propertyName.length===0)throw new Error("THREE.PropertyBinding: can not parse propertyName from trackName: "+e);return n}static findNode(e,t){if(t===void 0||t===""||t==="."||t===-1||t===e.name||t===e.uuid)return e;if(e.skeleton){let n=e.skeleton.getBoneByName(t);if(n!==void 0)return n}if(e.children){let n=function(s){for(let r=0;r<s.length;r++){let o=s[r];if(o.name===t||o.uuid===t)return o;let l=n(o.children);if(l)return l}return null},i=n(e.children);if(i)return i}return null}_getValue_unavailable(){}_setValue_unavailable(){}_getValue_direct(e,t){e[t]=this.targetObject[this.propertyName]}_getValue_array(e,t){let n=this.resolvedProperty;for(let i=0,s=n.length;i!==s;++i)e[t++]=n[i]}_getValue_arrayElement(e,t){e[t]=this.resolvedProperty[this.propertyIndex]}_getValue_toArray(e,t){this.resolvedProperty.toArray(e,t)}_setValue_direct(e,t){this.targetObject[this.propertyName]=e[t]}_setValue_direct_setNeedsUpdate(e,t){this.targetObject[this.propertyName]=e[t],this.targetObject.needsUpdate=!0}_setValue_direct_setMatrixWorldNeedsUpdate(e,t){this.targetObject[this.propertyName]=e[t],this.targetObject.matrixWorldNeedsUpdate=!0}_setValue_array(e,t){let n=this.resolvedProperty;for(let i=0,s=n.length;i!==s;++i)n[i]=e[t++]}_setValue_array_setNeedsUpdate(e,t){let n=this.resolvedProperty;for(let i=0,s=n.length;i!==s;++i)n[i]=e[t++];this.targetObject.needsUpdate=!0}_setValue_array_setMatrixWorldNeedsUpdate(e,t){let n=this.resolvedProperty;for(let i=0,s=n.length;i!==s;++i)n[i]=e[t++];this.targetObject.matrixWorldNeedsUpdate=!0}_setValue_arrayElement(e,t){this.resolvedProperty[this.propertyIndex]=e[t]}_setValue_arrayElement_setNeedsUpdate(e,t){this.resolvedProperty[this.propertyIndex]=e[t],this.targetObject.needsUpdate=!0}_setValue_arrayElement_setMatrixWorldNeedsUpdate(e,t){this.resolvedProperty[this.propertyIndex]=e[t],this.targetObject.matrixWorldNeedsUpdate=!0}_setValue_fromArray(e,t){this.resolvedProperty.fromArray(e,t)}_setValue_fromArray_setNeedsUpdate(e,t){this.resolvedProperty.fromArray(e,t),this.targetObject.needsUpdate=!0}_setValue_fromArray_setMatrixWorldNeedsUpdate(e,t){this.resolvedProperty.fromArray(e,t),this.targetObject.matrixWorldNeedsUpdate=!0}_getValue_unbound(e,t){this.bind(),this.getValue(e,t)}_setValue_unbound(e,t){this.bind(),this.setValue(e,t)}bind(){let e=this.node,t=this.parsedPath,n=t.objectName,i=t.propertyName,s=t.propertyIndex;if(e||(e=a.findNode(this.rootNode,t.nodeName),this.node=e),this.getValue=this._getValue_unavailable,this.setValue=this._setValue_unavailable,!e){Se("PropertyBinding: No target node found for track: "+this.path+".");return}if(Eu.includes(n)||Eu.includes(t.objectIndex)||Eu.includes(i)||Eu.includes(s)){Ee("PropertyBinding: Can not bind to unsafe property for track: "+this.path+".");return}if(n){let u=t.objectIndex;switch(n){case"materials":if(!e.material){Ee("PropertyBinding: Can not bind to material as node does not have a material.",this);return}if(!e.material.materials){Ee("PropertyBinding: Can not bind to material.materials as node.material does not have a materials array.",this);return}e=e.material.materials;break;case"bones":if(!e.skeleton){Ee("PropertyBinding: Can not bind to bones as node does not have a skeleton.",this);return}e=e.skeleton.bones;for(let c=0;c<e.length;c++)if(e[c].name===u){u=c;break}break;case"map":if("map"in e){e=e.map;break}if(!e.material){Ee("PropertyBinding: Can not bind to material as node does not have a material.",this);return}if(!e.material.map){Ee("PropertyBinding: Can not bind to material.map as node.material does not have a map.",this);return}e=e.material.map;break;default:if(e[n]===void 0){Ee("PropertyBinding: Can not bind to objectName of node undefined.",this);return}e=e[n]}if(u!==void 0){if(e[u]===void 0){Ee("PropertyBinding: Trying to bind to objectIndex of objectName, but is undefined.",this,e);return}e=e[u]}}let r=e[i];if(r===void 0){let u=t.nodeName;Ee("PropertyBinding: Trying to update property for track: "+u+"."+i+" but it wasn't found.",e);return}let o=this.Versioning.None;this.targetObject=e,e.isMaterial===!0?o=this.Versioning.NeedsUpdate:e.isObject3D===!0&&(o=this.Versioning.MatrixWorldNeedsUpdate);let l=this.BindingType.Direct;if(s!==void 0){if(i==="morphTargetInfluences"){if(!e.geometry){Ee("PropertyBinding: Can not bind to morphTargetInfluences because node does not have a geometry.",this);return}if(!e.geometry.morphAttributes){Ee("PropertyBinding: Can not bind to morphTargetInfluences because node does not have a geometry.morphAttributes.",this);return}e.morphTargetDictionary[s]!==void 0&&(s=e.morphTargetDictionary[s])}if(r[s]===void 0){Ee("PropertyBinding: Trying to update property index for track: "+this.path+" but it wasn't found.",e);return}l=this.BindingType.ArrayElement,this.resolvedProperty=r,this.propertyIndex=s}else r.fromArray!==void 0&&r.toArray!==void 0?(l=this.BindingType.HasFromToArray,this.resolvedProperty=r):Array.isArray(r)?(l=this.BindingType.EntireArray,this.resolvedProperty=r):this.propertyName=i;this.getValue=this.GetterByBindingType[l],this.setValue=this.SetterByBindingTypeAndVersioning[l][o]}unbind(){this.node=null,this.getValue=this._getValue_unbound,this.setValue=this._setValue_unbound}};lt.Composite=Ph;lt.prototype.BindingType={Direct:0,EntireArray:1,ArrayElement:2,HasFromToArray:3};lt.prototype.Versioning={None:0,NeedsUpdate:1,MatrixWorldNeedsUpdate:2};lt.prototype.GetterByBindingType=[lt.prototype._getValue_direct,lt.prototype._getValue_array,lt.prototype._getValue_arrayElement,lt.prototype._getValue_toArray];lt.prototype.SetterByBindingTypeAndVersioning=[[lt.prototype._setValue_direct,lt.prototype._setValue_direct_setNeedsUpdate,lt.prototype._setValue_direct_setMatrixWorldNeedsUpdate],[lt.prototype._setValue_array,lt.prototype._setValue_array_setNeedsUpdate,lt.prototype._setValue_array_setMatrixWorldNeedsUpdate],[lt.prototype._setValue_arrayElement,lt.prototype._setValue_arrayElement_setNeedsUpdate,lt.prototype._setValue_arrayElement_setMatrixWorldNeedsUpdate],[lt.prototype._setValue_fromArray,lt.prototype._setValue_fromArray_setNeedsUpdate,lt.prototype._setValue_fromArray_setMatrixWorldNeedsUpdate]];var RD=new Float32Array(1);var Ix=new Oe,Eo=class{constructor(e,t,n=0,i=1/0){this.ray=new Un(e,t),this.near=n,this.far=i,this.camera=null,this.layers=new $s,this.params={Mesh:{},Line:{threshold:1},LOD:{},Points:{threshold:1},Sprite:{}}}set(e,t){this.ray.set(e,t)}setFromCamera(e,t){t.isPerspectiveCamera?(this.ray.origin.setFromMatrixPosition(t.matrixWorld),this.ray.direction.set(e.x,e.y,.5).unproject(t).sub(this.ray.origin).normalize(),this.camera=t):t.isOrthographicCamera?(this.ray.origin.set(e.x,e.y,t.projectionMatrix.elements[14]).unproject(t),this.ray.direction.set(0,0,-1).transformDirection(t.matrixWorld),this.camera=t):Ee("Raycaster: Unsupported camera type: "+t.type)}setFromXRController(e){return Ix.identity().extractRotation(e.matrixWorld),this.ray.origin.setFromMatrixPosition(e.matrixWorld),this.ray.direction.set(0,0,-1).applyMatrix4(Ix),this}intersectObject(e,t=!0,n=[]){return Dh(e,this,n,t),n.sort(wx),n}intersectObjects(e,t=!0,n=[]){for(let i=0,s=e.length;i<s;i++)Dh(e[i],this,n,t);return n.sort(wx),n}};function wx(a,e){return a.distance-e.distance}function Dh(a,e,t,n){let i=!0;if(a.layers.test(e.layers)&&a.raycast(e,t)===!1&&(i=!1),i===!0&&n===!0){let s=a.children;for(let r=0,o=s.length;r<o;r++)Dh(s[r],e,t,!0)}}var za=class{constructor(e=1,t=0,n=0){this.radius=e,this.phi=t,this.theta=n}set(e,t,n){return this.radius=e,this.phi=t,this.theta=n,this}copy(e){return this.radius=e.radius,this.phi=e.phi,this.theta=e.theta,this}makeSafe(){return this.phi=Ve(this.phi,1e-6,Math.PI-1e-6),this}setFromVector3(e){return this.setFromCartesianCoords(e.x,e.y,e.z)}setFromCartesianCoords(e,t,n){return this.radius=Math.sqrt(e*e+t*t+n*n),this.radius===0?(this.theta=0,this.phi=0):(this.theta=Math.atan2(e,n),this.phi=Math.acos(Ve(t/this.radius,-1,1))),this}clone(){return new this.constructor().copy(this)}};var Fh=class{static{this.prototype.isMatrix2=!0}constructor(e,t,n,i){this.elements=[1,0,0,1],e!==void 0&&this.set(e,t,n,i)}identity(){return this.set(1,0,0,1),this}fromArray(e,t=0){for(let n=0;n<4;n++)this.elements[n]=e[n+t];return this}set(e,t,n,i){let s=this.elements;return s[0]=e,s[2]=t,s[1]=n,s[3]=i,this}};var Ro=class extends ea{constructor(e,t=null){super(),this.object=e,this.domElement=t,this.enabled=!0,this.state=-1,this.keys={},this.mouseButtons={LEFT:null,MIDDLE:null,RIGHT:null},this.touches={ONE:null,TWO:null}}connect(e){this.domElement!==null&&this.disconnect(),this.domElement=e}disconnect(){}dispose(){}update(){}};function hp(a,e,t,n){let i=fb(n);switch(t){case Qh:return a*e;case cc:return a*e/i.components*i.byteLength;case dc:return a*e/i.components*i.byteLength;case mi:return a*e*2/i.components*i.byteLength;case fc:return a*e*2/i.components*i.byteLength;case ep:return a*e*3/i.components*i.byteLength;case Hn:return a*e*4/i.components*i.byteLength;case hc:return a*e*4/i.components*i.byteLength;case No:case Uo:return Math.floor((a+3)/4)*Math.floor((e+3)/4)*8;case Bo:case ko:return Math.floor((a+3)/4)*Math.floor((e+3)/4)*16;case mc:case xc:return Math.max(a,16)*Math.max(e,8)/4;case pc:case gc:return Math.max(a,8)*Math.max(e,8)/2;case _c:case Sc:case vc:case Mc:return Math.floor((a+3)/4)*Math.floor((e+3)/4)*8;case yc:case Ho:case bc:return Math.floor((a+3)/4)*Math.floor((e+3)/4)*16;case Lc:return Math.floor((a+3)/4)*Math.floor((e+3)/4)*16;case Ac:return Math.floor((a+4)/5)*Math.floor((e+3)/4)*16;case Ic:return Math.floor((a+4)/5)*Math.floor((e+4)/5)*16;case wc:return Math.floor((a+5)/6)*Math.floor((e+4)/5)*16;case Tc:return Math.floor((a+5)/6)*Math.floor((e+5)/6)*16;case Cc:return Math.floor((a+7)/8)*Math.floor((e+4)/5)*16;case Ec:return Math.floor((a+7)/8)*Math.floor((e+5)/6)*16;case Rc:return Math.floor((a+7)/8)*Math.floor((e+7)/8)*16;case Pc:return Math.floor((a+9)/10)*Math.floor((e+4)/5)*16;case Dc:return Math.floor((a+9)/10)*Math.floor((e+5)/6)*16;case Fc:return Math.floor((a+9)/10)*Math.floor((e+7)/8)*16;case Oc:return Math.floor((a+9)/10)*Math.floor((e+9)/10)*16;case Nc:return Math.floor((a+11)/12)*Math.floor((e+9)/10)*16;case Uc:return Math.floor((a+11)/12)*Math.floor((e+11)/12)*16;case Bc:case kc:case Hc:return Math.ceil(a/4)*Math.ceil(e/4)*16;case zc:case Gc:return Math.ceil(a/4)*Math.ceil(e/4)*8;case zo:case Vc:return Math.ceil(a/4)*Math.ceil(e/4)*16}throw new Error(`Unable to determine texture byte length for ${t} format.`)}function fb(a){switch(a){case Sn:case Zh:return{byteLength:1,components:1};case pr:case Jh:case na:return{byteLength:2,components:1};case lc:case uc:return{byteLength:2,components:4};case ta:case oc:case rn:return{byteLength:4,components:1};case $h:case jh:return{byteLength:4,components:3}}throw new Error(`THREE.TextureUtils: Unknown texture type ${a}.`)}typeof __THREE_DEVTOOLS__<"u"&&__THREE_DEVTOOLS__.dispatchEvent(new CustomEvent("register",{detail:{revision:"188"}}));typeof window<"u"&&(window.__THREE__?Se("WARNING: Multiple instances of Three.js being imported."):window.__THREE__="188");function U0(){let a=null,e=!1,t=null,n=null;function i(s,r){n=a.requestAnimationFrame(i),t(s,r)}return{start:function(){e!==!0&&t!==null&&a!==null&&(n=a.requestAnimationFrame(i),e=!0)},stop:function(){a!==null&&a.cancelAnimationFrame(n),e=!1},setAnimationLoop:function(s){t=s},setContext:function(s){a=s}}}function pb(a){let e=new WeakMap;function t(l,u){let c=l.array,d=l.usage,f=c.byteLength,h=a.createBuffer();a.bindBuffer(u,h),a.bufferData(u,c,d),l.onUploadCallback();let m;if(c instanceof Float32Array)m=a.FLOAT;else if(typeof Float16Array<"u"&&c instanceof Float16Array)m=a.HALF_FLOAT;else if(c instanceof Uint16Array)m=a.UNSIGNED_SHORT;else if(c instanceof Int16Array)m=a.SHORT;else if(c instanceof Uint32Array)m=a.UNSIGNED_INT;else if(c instanceof Int32Array)m=a.INT;else if(c instanceof Int8Array)m=a.BYTE;else if(c instanceof Uint8Array)m=a.UNSIGNED_BYTE;else if(c instanceof Uint8ClampedArray)m=a.UNSIGNED_BYTE;else throw new Error("THREE.WebGLAttributes: Unsupported buffer data format: "+c);return{buffer:h,type:m,bytesPerElement:c.BYTES_PER_ELEMENT,version:l.version,size:f}}function n(l,u,c){let d=u.array,f=u.updateRanges;if(a.bindBuffer(c,l),f.length===0)a.bufferSubData(c,0,d);else{f.sort(i);let h=0;for(let m=1;m<f.length;m++){let _=f[h],g=f[m];g.start<=_.start+_.count+1?_.count=Math.max(_.count,g.start+g.count-_.start):(++h,f[h]=g)}f.length=h+1;for(let m=0,_=f.length;m<_;m++){let g=f[m];a.bufferSubData(c,g.start*d.BYTES_PER_ELEMENT,d,g.start,g.count)}u.clearUpdateRanges()}u.onUploadCallback()}function i(l,u){return l.start-u.start}function s(l){return l.isInterleavedBufferAttribute&&(l=l.data),e.get(l)}function r(l){l.isInterleavedBufferAttribute&&(l=l.data);let u=e.get(l);u&&(a.deleteBuffer(u.buffer),e.delete(l))}function o(l,u){if(l.isInterleavedBufferAttribute&&(l=l.data),l.isGLBufferAttribute){let d=e.get(l);(!d||d.version<l.version)&&e.set(l,{buffer:l.buffer,type:l.type,bytesPerElement:l.elementSize,version:l.version});return}let c=e.get(l);if(c===void 0)e.set(l,t(l,u));else if(c.version<l.version){if(c.size!==l.array.byteLength)throw new Error("THREE.WebGLAttributes: The size of the buffer attribute's array buffer does not match the original size. Resizing buffer attributes is not supported.");n(c.buffer,l,u),c.version=l.version}}return{get:s,remove:r,update:o}}var mb=`#ifdef USE_ALPHAHASH
	if ( diffuseColor.a < getAlphaHashThreshold( vPosition ) ) discard;
#endif`,gb=`#ifdef USE_ALPHAHASH
	const float ALPHA_HASH_SCALE = 0.05;
	float hash2D( vec2 value ) {
		return fract( 1.0e4 * sin( 17.0 * value.x + 0.1 * value.y ) * ( 0.1 + abs( sin( 13.0 * value.y + value.x ) ) ) );
	}
	float hash3D( vec3 value ) {
		return hash2D( vec2( hash2D( value.xy ), value.z ) );
	}
	float getAlphaHashThreshold( vec3 position ) {
		float maxDeriv = max(
			length( dFdx( position.xyz ) ),
			length( dFdy( position.xyz ) )
		);
		float pixScale = 1.0 / ( ALPHA_HASH_SCALE * maxDeriv );
		vec2 pixScales = vec2(
			exp2( floor( log2( pixScale ) ) ),
			exp2( ceil( log2( pixScale ) ) )
		);
		vec2 alpha = vec2(
			hash3D( floor( pixScales.x * position.xyz ) ),
			hash3D( floor( pixScales.y * position.xyz ) )
		);
		float lerpFactor = fract( log2( pixScale ) );
		float x = ( 1.0 - lerpFactor ) * alpha.x + lerpFactor * alpha.y;
		float a = min( lerpFactor, 1.0 - lerpFactor );
		vec3 cases = vec3(
			x * x / ( 2.0 * a * ( 1.0 - a ) ),
			( x - 0.5 * a ) / ( 1.0 - a ),
			1.0 - ( ( 1.0 - x ) * ( 1.0 - x ) / ( 2.0 * a * ( 1.0 - a ) ) )
		);
		float threshold = ( x < ( 1.0 - a ) )
			? ( ( x < a ) ? cases.x : cases.y )
			: cases.z;
		return clamp( threshold , 1.0e-6, 1.0 );
	}
#endif`,xb=`#ifdef USE_ALPHAMAP
	diffuseColor.a *= texture2D( alphaMap, vAlphaMapUv ).g;
#endif`,_b=`#ifdef USE_ALPHAMAP
	uniform sampler2D alphaMap;
#endif`,Sb=`#ifdef USE_ALPHATEST
	#ifdef ALPHA_TO_COVERAGE
	diffuseColor.a = smoothstep( alphaTest, alphaTest + fwidth( diffuseColor.a ), diffuseColor.a );
	if ( diffuseColor.a == 0.0 ) discard;
	#else
	if ( diffuseColor.a < alphaTest ) discard;
	#endif
#endif`,yb=`#ifdef USE_ALPHATEST
	uniform float alphaTest;
#endif`,vb=`#ifdef USE_AOMAP
	float ambientOcclusion = ( texture2D( aoMap, vAoMapUv ).r - 1.0 ) * aoMapIntensity + 1.0;
	#if defined( STANDARD )
		reflectedLight.indirectDiffuse *= computeMultiBounceOcclusion( ambientOcclusion, material.diffuseContribution );
	#else
		reflectedLight.indirectDiffuse *= ambientOcclusion;
	#endif
	#if defined( USE_CLEARCOAT ) 
		clearcoatSpecularIndirect *= computeSpecularOcclusion( saturate( dot( geometryClearcoatNormal, geometryViewDir ) ), ambientOcclusion, material.clearcoatRoughness );
	#endif
	#if defined( USE_SHEEN ) 
		sheenSpecularIndirect *= ambientOcclusion;
	#endif
	#if defined( STANDARD )
		float dotNV = saturate( dot( geometryNormal, geometryViewDir ) );
		float specularOcclusion = computeSpecularOcclusion( dotNV, ambientOcclusion, material.roughness );
		reflectedLight.indirectSpecular *= computeMultiBounceOcclusion( specularOcclusion, material.specularColorBlended );
	#endif
#endif`,Mb=`#ifdef USE_AOMAP
	uniform sampler2D aoMap;
	uniform float aoMapIntensity;
#endif`,bb=`#ifdef USE_BATCHING
	#if ! defined( GL_ANGLE_multi_draw )
	#define gl_DrawID _gl_DrawID
	uniform int _gl_DrawID;
	#endif
	uniform highp sampler2D batchingTexture;
	uniform highp usampler2D batchingIdTexture;
	mat4 getBatchingMatrix( const in float i ) {
		int size = textureSize( batchingTexture, 0 ).x;
		int j = int( i ) * 4;
		int x = j % size;
		int y = j / size;
		vec4 v1 = texelFetch( batchingTexture, ivec2( x, y ), 0 );
		vec4 v2 = texelFetch( batchingTexture, ivec2( x + 1, y ), 0 );
		vec4 v3 = texelFetch( batchingTexture, ivec2( x + 2, y ), 0 );
		vec4 v4 = texelFetch( batchingTexture, ivec2( x + 3, y ), 0 );
		return mat4( v1, v2, v3, v4 );
	}
	float getIndirectIndex( const in int i ) {
		int size = textureSize( batchingIdTexture, 0 ).x;
		int x = i % size;
		int y = i / size;
		return float( texelFetch( batchingIdTexture, ivec2( x, y ), 0 ).r );
	}
#endif
#ifdef USE_BATCHING_COLOR
	uniform sampler2D batchingColorTexture;
	vec4 getBatchingColor( const in float i ) {
		int size = textureSize( batchingColorTexture, 0 ).x;
		int j = int( i );
		int x = j % size;
		int y = j / size;
		return texelFetch( batchingColorTexture, ivec2( x, y ), 0 );
	}
#endif`,Lb=`#ifdef USE_BATCHING
	mat4 batchingMatrix = getBatchingMatrix( getIndirectIndex( gl_DrawID ) );
#endif`,Ab=`vec3 transformed = vec3( position );
#ifdef USE_ALPHAHASH
	vPosition = vec3( position );
#endif`,Ib=`vec3 objectNormal = vec3( normal );
#ifdef USE_TANGENT
	vec3 objectTangent = vec3( tangent.xyz );
#endif`,wb=`float G_BlinnPhong_Implicit( ) {
	return 0.25;
}
float D_BlinnPhong( const in float shininess, const in float dotNH ) {
	return RECIPROCAL_PI * ( shininess * 0.5 + 1.0 ) * pow( dotNH, shininess );
}
vec3 BRDF_BlinnPhong( const in vec3 lightDir, const in vec3 viewDir, const in vec3 normal, const in vec3 specularColor, const in float shininess ) {
	vec3 halfDir = normalize( lightDir + viewDir );
	float dotNH = saturate( dot( normal, halfDir ) );
	float dotVH = saturate( dot( viewDir, halfDir ) );
	vec3 F = F_Schlick( specularColor, 1.0, dotVH );
	float G = G_BlinnPhong_Implicit( );
	float D = D_BlinnPhong( shininess, dotNH );
	return F * ( G * D );
} // validated`,Tb=`#ifdef USE_IRIDESCENCE
	const mat3 XYZ_TO_REC709 = mat3(
		 3.2404542, -0.9692660,  0.0556434,
		-1.5371385,  1.8760108, -0.2040259,
		-0.4985314,  0.0415560,  1.0572252
	);
	vec3 Fresnel0ToIor( vec3 fresnel0 ) {
		vec3 sqrtF0 = sqrt( fresnel0 );
		return ( vec3( 1.0 ) + sqrtF0 ) / ( vec3( 1.0 ) - sqrtF0 );
	}
	vec3 IorToFresnel0( vec3 transmittedIor, float incidentIor ) {
		return pow2( ( transmittedIor - vec3( incidentIor ) ) / ( transmittedIor + vec3( incidentIor ) ) );
	}
	float IorToFresnel0( float transmittedIor, float incidentIor ) {
		return pow2( ( transmittedIor - incidentIor ) / ( transmittedIor + incidentIor ));
	}
	vec3 evalSensitivity( float OPD, vec3 shift ) {
		float phase = 2.0 * PI * OPD * 1.0e-9;
		vec3 val = vec3( 5.4856e-13, 4.4201e-13, 5.2481e-13 );
		vec3 pos = vec3( 1.6810e+06, 1.7953e+06, 2.2084e+06 );
		vec3 var = vec3( 4.3278e+09, 9.3046e+09, 6.6121e+09 );
		vec3 xyz = val * sqrt( 2.0 * PI * var ) * cos( pos * phase + shift ) * exp( - pow2( phase ) * var );
		xyz.x += 9.7470e-14 * sqrt( 2.0 * PI * 4.5282e+09 ) * cos( 2.2399e+06 * phase + shift[ 0 ] ) * exp( - 4.5282e+09 * pow2( phase ) );
		xyz /= 1.0685e-7;
		vec3 rgb = XYZ_TO_REC709 * xyz;
		return rgb;
	}
	vec3 evalIridescence( float outsideIOR, float eta2, float cosTheta1, float thinFilmThickness, vec3 baseF0 ) {
		vec3 I;
		float iridescenceIOR = mix( outsideIOR, eta2, smoothstep( 0.0, 0.03, thinFilmThickness ) );
		float sinTheta2Sq = pow2( outsideIOR / iridescenceIOR ) * ( 1.0 - pow2( cosTheta1 ) );
		float cosTheta2Sq = 1.0 - sinTheta2Sq;
		if ( cosTheta2Sq < 0.0 ) {
			return vec3( 1.0 );
		}
		float cosTheta2 = sqrt( cosTheta2Sq );
		float R0 = IorToFresnel0( iridescenceIOR, outsideIOR );
		float R12 = F_Schlick( R0, 1.0, cosTheta1 );
		float T121 = 1.0 - R12;
		float phi12 = 0.0;
		if ( iridescenceIOR < outsideIOR ) phi12 = PI;
		float phi21 = PI - phi12;
		vec3 baseIOR = Fresnel0ToIor( clamp( baseF0, 0.0, 0.9999 ) );		vec3 R1 = IorToFresnel0( baseIOR, iridescenceIOR );
		vec3 R23 = F_Schlick( R1, 1.0, cosTheta2 );
		vec3 phi23 = vec3( 0.0 );
		if ( baseIOR[ 0 ] < iridescenceIOR ) phi23[ 0 ] = PI;
		if ( baseIOR[ 1 ] < iridescenceIOR ) phi23[ 1 ] = PI;
		if ( baseIOR[ 2 ] < iridescenceIOR ) phi23[ 2 ] = PI;
		float OPD = 2.0 * iridescenceIOR * thinFilmThickness * cosTheta2;
		vec3 phi = vec3( phi21 ) + phi23;
		vec3 R123 = clamp( R12 * R23, 1e-5, 0.9999 );
		vec3 r123 = sqrt( R123 );
		vec3 Rs = pow2( T121 ) * R23 / ( vec3( 1.0 ) - R123 );
		vec3 C0 = R12 + Rs;
		I = C0;
		vec3 Cm = Rs - T121;
		for ( int m = 1; m <= 2; ++ m ) {
			Cm *= r123;
			vec3 Sm = 2.0 * evalSensitivity( float( m ) * OPD, float( m ) * phi );
			I += Cm * Sm;
		}
		return max( I, vec3( 0.0 ) );
	}
#endif`,Cb=`#ifdef USE_BUMPMAP
	uniform sampler2D bumpMap;
	uniform float bumpScale;
	vec2 dHdxy_fwd() {
		vec2 dSTdx = dFdx( vBumpMapUv );
		vec2 dSTdy = dFdy( vBumpMapUv );
		float Hll = bumpScale * texture2D( bumpMap, vBumpMapUv ).x;
		float dBx = bumpScale * texture2D( bumpMap, vBumpMapUv + dSTdx ).x - Hll;
		float dBy = bumpScale * texture2D( bumpMap, vBumpMapUv + dSTdy ).x - Hll;
		return vec2( dBx, dBy );
	}
	vec3 perturbNormalArb( vec3 surf_pos, vec3 surf_norm, vec2 dHdxy, float faceDirection ) {
		vec3 vSigmaX = normalize( dFdx( surf_pos.xyz ) );
		vec3 vSigmaY = normalize( dFdy( surf_pos.xyz ) );
		vec3 vN = surf_norm;
		vec3 R1 = cross( vSigmaY, vN );
		vec3 R2 = cross( vN, vSigmaX );
		float fDet = dot( vSigmaX, R1 ) * faceDirection;
		vec3 vGrad = sign( fDet ) * ( dHdxy.x * R1 + dHdxy.y * R2 );
		return normalize( abs( fDet ) * surf_norm - vGrad );
	}
#endif`,Eb=`#if NUM_CLIPPING_PLANES > 0
	vec4 plane;
	#ifdef ALPHA_TO_COVERAGE
		float distanceToPlane, distanceGradient;
		float clipOpacity = 1.0;
		#pragma unroll_loop_start
		for ( int i = 0; i < UNION_CLIPPING_PLANES; i ++ ) {
			plane = clippingPlanes[ i ];
			distanceToPlane = - dot( vClipPosition, plane.xyz ) + plane.w;
			distanceGradient = fwidth( distanceToPlane ) / 2.0;
			clipOpacity *= smoothstep( - distanceGradient, distanceGradient, distanceToPlane );
			if ( clipOpacity == 0.0 ) discard;
		}
		#pragma unroll_loop_end
		#if UNION_CLIPPING_PLANES < NUM_CLIPPING_PLANES
			float unionClipOpacity = 1.0;
			#pragma unroll_loop_start
			for ( int i = UNION_CLIPPING_PLANES; i < NUM_CLIPPING_PLANES; i ++ ) {
				plane = clippingPlanes[ i ];
				distanceToPlane = - dot( vClipPosition, plane.xyz ) + plane.w;
				distanceGradient = fwidth( distanceToPlane ) / 2.0;
				unionClipOpacity *= 1.0 - smoothstep( - distanceGradient, distanceGradient, distanceToPlane );
			}
			#pragma unroll_loop_end
			clipOpacity *= 1.0 - unionClipOpacity;
		#endif
		diffuseColor.a *= clipOpacity;
		if ( diffuseColor.a == 0.0 ) discard;
	#else
		#pragma unroll_loop_start
		for ( int i = 0; i < UNION_CLIPPING_PLANES; i ++ ) {
			plane = clippingPlanes[ i ];
			if ( dot( vClipPosition, plane.xyz ) > plane.w ) discard;
		}
		#pragma unroll_loop_end
		#if UNION_CLIPPING_PLANES < NUM_CLIPPING_PLANES
			bool clipped = true;
			#pragma unroll_loop_start
			for ( int i = UNION_CLIPPING_PLANES; i < NUM_CLIPPING_PLANES; i ++ ) {
				plane = clippingPlanes[ i ];
				clipped = ( dot( vClipPosition, plane.xyz ) > plane.w ) && clipped;
			}
			#pragma unroll_loop_end
			if ( clipped ) discard;
		#endif
	#endif
#endif`,Rb=`#if NUM_CLIPPING_PLANES > 0
	varying vec3 vClipPosition;
	uniform vec4 clippingPlanes[ NUM_CLIPPING_PLANES ];
#endif`,Pb=`#if NUM_CLIPPING_PLANES > 0
	varying vec3 vClipPosition;
#endif`,Db=`#if NUM_CLIPPING_PLANES > 0
	vClipPosition = - mvPosition.xyz;
#endif`,Fb=`#if defined( USE_COLOR ) || defined( USE_COLOR_ALPHA )
	diffuseColor *= vColor;
#endif`,Ob=`#if defined( USE_COLOR ) || defined( USE_COLOR_ALPHA )
	varying vec4 vColor;
#endif`,Nb=`#if defined( USE_COLOR ) || defined( USE_COLOR_ALPHA ) || defined( USE_INSTANCING_COLOR ) || defined( USE_BATCHING_COLOR )
	varying vec4 vColor;
#endif`,Ub=`#if defined( USE_COLOR ) || defined( USE_COLOR_ALPHA ) || defined( USE_INSTANCING_COLOR ) || defined( USE_BATCHING_COLOR )
	vColor = vec4( 1.0 );
#endif
#ifdef USE_COLOR_ALPHA
	vColor *= color;
#elif defined( USE_COLOR )
	vColor.rgb *= color;
#endif
#ifdef USE_INSTANCING_COLOR
	vColor.rgb *= instanceColor.rgb;
#endif
#ifdef USE_BATCHING_COLOR
	vColor *= getBatchingColor( getIndirectIndex( gl_DrawID ) );
#endif`,Bb=`#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate( a ) clamp( a, 0.0, 1.0 )
#endif
#define whiteComplement( a ) ( 1.0 - saturate( a ) )
float pow2( const in float x ) { return x*x; }
vec3 pow2( const in vec3 x ) { return x*x; }
float pow3( const in float x ) { return x*x*x; }
float pow4( const in float x ) { float x2 = x*x; return x2*x2; }
float max3( const in vec3 v ) { return max( max( v.x, v.y ), v.z ); }
float average( const in vec3 v ) { return dot( v, vec3( 0.3333333 ) ); }
highp float rand( const in vec2 uv ) {
	const highp float a = 12.9898, b = 78.233, c = 43758.5453;
	highp float dt = dot( uv.xy, vec2( a,b ) ), sn = mod( dt, PI );
	return fract( sin( sn ) * c );
}
#ifdef HIGH_PRECISION
	float precisionSafeLength( vec3 v ) { return length( v ); }
#else
	float precisionSafeLength( vec3 v ) {
		float maxComponent = max3( abs( v ) );
		return length( v / maxComponent ) * maxComponent;
	}
#endif
struct IncidentLight {
	vec3 color;
	vec3 direction;
	bool visible;
};
struct ReflectedLight {
	vec3 directDiffuse;
	vec3 directSpecular;
	vec3 indirectDiffuse;
	vec3 indirectSpecular;
};
#ifdef USE_ALPHAHASH
	varying vec3 vPosition;
#endif
vec3 transformDirection( in vec3 dir, in mat4 matrix ) {
	return normalize( ( matrix * vec4( dir, 0.0 ) ).xyz );
}
#define inverseTransformDirection transformDirectionByInverseViewMatrix
vec3 transformNormalByInverseViewMatrix( in vec3 normal, in mat4 viewMatrix ) {
	return normalize( ( vec4( normal, 0.0 ) * viewMatrix ).xyz );
}
vec3 transformDirectionByInverseViewMatrix( in vec3 dir, in mat4 viewMatrix ) {
	return normalize( ( vec4( dir, 0.0 ) * viewMatrix ).xyz );
}
bool isPerspectiveMatrix( mat4 m ) {
	return m[ 2 ][ 3 ] == - 1.0;
}
vec2 equirectUv( in vec3 dir ) {
	float u = atan( dir.z, dir.x ) * RECIPROCAL_PI2 + 0.5;
	float v = asin( clamp( dir.y, - 1.0, 1.0 ) ) * RECIPROCAL_PI + 0.5;
	return vec2( u, v );
}
vec3 BRDF_Lambert( const in vec3 diffuseColor ) {
	return RECIPROCAL_PI * diffuseColor;
}
vec3 F_Schlick( const in vec3 f0, const in float f90, const in float dotVH ) {
	float fresnel = exp2( ( - 5.55473 * dotVH - 6.98316 ) * dotVH );
	return f0 * ( 1.0 - fresnel ) + ( f90 * fresnel );
}
float F_Schlick( const in float f0, const in float f90, const in float dotVH ) {
	float fresnel = exp2( ( - 5.55473 * dotVH - 6.98316 ) * dotVH );
	return f0 * ( 1.0 - fresnel ) + ( f90 * fresnel );
} // validated`,kb=`vec3 transformedNormal = objectNormal;
#ifdef USE_TANGENT
	vec3 transformedTangent = objectTangent;
#endif
#ifdef USE_BATCHING
	mat3 bm = mat3( batchingMatrix );
	transformedNormal /= vec3( dot( bm[ 0 ], bm[ 0 ] ), dot( bm[ 1 ], bm[ 1 ] ), dot( bm[ 2 ], bm[ 2 ] ) );
	transformedNormal = bm * transformedNormal;
	#ifdef USE_TANGENT
		transformedTangent = bm * transformedTangent;
	#endif
#endif
#ifdef USE_INSTANCING
	mat3 im = mat3( instanceMatrix );
	transformedNormal /= vec3( dot( im[ 0 ], im[ 0 ] ), dot( im[ 1 ], im[ 1 ] ), dot( im[ 2 ], im[ 2 ] ) );
	transformedNormal = im * transformedNormal;
	#ifdef USE_TANGENT
		transformedTangent = im * transformedTangent;
	#endif
#endif
transformedNormal = normalMatrix * transformedNormal;
#ifdef FLIP_SIDED
	transformedNormal = - transformedNormal;
#endif
#ifdef USE_TANGENT
	transformedTangent = ( modelViewMatrix * vec4( transformedTangent, 0.0 ) ).xyz;
#endif`,Hb=`#ifdef USE_DISPLACEMENTMAP
	uniform sampler2D displacementMap;
	uniform float displacementScale;
	uniform float displacementBias;
#endif`,zb=`#ifdef USE_DISPLACEMENTMAP
	transformed += normalize( objectNormal ) * ( texture2D( displacementMap, vDisplacementMapUv ).x * displacementScale + displacementBias );
#endif`,Gb=`#ifdef USE_EMISSIVEMAP
	vec4 emissiveColor = texture2D( emissiveMap, vEmissiveMapUv );
	#ifdef DECODE_VIDEO_TEXTURE_EMISSIVE
		emissiveColor = sRGBTransferEOTF( emissiveColor );
	#endif
	totalEmissiveRadiance *= emissiveColor.rgb;
#endif`,Vb=`#ifdef USE_EMISSIVEMAP
	uniform sampler2D emissiveMap;
#endif`,Wb="gl_FragColor = linearToOutputTexel( gl_FragColor );",qb=`vec4 LinearTransferOETF( in vec4 value ) {
	return value;
}
vec4 sRGBTransferEOTF( in vec4 value ) {
	return vec4( mix( pow( value.rgb * 0.9478672986 + vec3( 0.0521327014 ), vec3( 2.4 ) ), value.rgb * 0.0773993808, vec3( lessThanEqual( value.rgb, vec3( 0.04045 ) ) ) ), value.a );
}
vec4 sRGBTransferOETF( in vec4 value ) {
	return vec4( mix( pow( value.rgb, vec3( 0.41666 ) ) * 1.055 - vec3( 0.055 ), value.rgb * 12.92, vec3( lessThanEqual( value.rgb, vec3( 0.0031308 ) ) ) ), value.a );
}`,Xb=`#ifdef USE_ENVMAP
	#ifdef ENV_WORLDPOS
		vec3 cameraToFrag;
		if ( isOrthographic ) {
			cameraToFrag = normalize( vec3( - viewMatrix[ 0 ][ 2 ], - viewMatrix[ 1 ][ 2 ], - viewMatrix[ 2 ][ 2 ] ) );
		} else {
			cameraToFrag = normalize( vWorldPosition - cameraPosition );
		}
		vec3 worldNormal = transformNormalByInverseViewMatrix( normal, viewMatrix );
		#ifdef ENVMAP_MODE_REFLECTION
			vec3 reflectVec = reflect( cameraToFrag, worldNormal );
		#else
			vec3 reflectVec = refract( cameraToFrag, worldNormal, refractionRatio );
		#endif
	#else
		vec3 reflectVec = vReflect;
	#endif
	#ifdef ENVMAP_TYPE_CUBE
		vec4 envColor = textureCube( envMap, envMapRotation * reflectVec );
		#ifdef ENVMAP_BLENDING_MULTIPLY
			outgoingLight = mix( outgoingLight, outgoingLight * envColor.xyz, specularStrength * reflectivity );
		#elif defined( ENVMAP_BLENDING_MIX )
			outgoingLight = mix( outgoingLight, envColor.xyz, specularStrength * reflectivity );
		#elif defined( ENVMAP_BLENDING_ADD )
			outgoingLight += envColor.xyz * specularStrength * reflectivity;
		#endif
	#endif
#endif`,Yb=`#ifdef USE_ENVMAP
	uniform float envMapIntensity;
	uniform mat3 envMapRotation;
	uniform samplerCube envMap;
	#ifdef ENVMAP_TYPE_PMREM
		float roughnessToMip( const in float roughness ) {
			float r = clamp( roughness, 0.0, 1.0 );
			return ENVMAP_MAX_LOD * r * ( 2.0 - r );
		}
	#endif
#endif`,Kb=`#ifdef USE_ENVMAP
	uniform float reflectivity;
	#if defined( USE_BUMPMAP ) || defined( USE_NORMALMAP ) || defined( PHONG ) || defined( LAMBERT )
		#define ENV_WORLDPOS
	#endif
	#ifdef ENV_WORLDPOS
		varying vec3 vWorldPosition;
		uniform float refractionRatio;
	#else
		varying vec3 vReflect;
	#endif
#endif`,Zb=`#ifdef USE_ENVMAP
	#if defined( USE_BUMPMAP ) || defined( USE_NORMALMAP ) || defined( PHONG ) || defined( LAMBERT )
		#define ENV_WORLDPOS
	#endif
	#ifdef ENV_WORLDPOS
		
		varying vec3 vWorldPosition;
	#else
		varying vec3 vReflect;
		uniform float refractionRatio;
	#endif
#endif`,Jb=`#ifdef USE_ENVMAP
	#ifdef ENV_WORLDPOS
		vWorldPosition = worldPosition.xyz;
	#else
		vec3 cameraToVertex;
		if ( isOrthographic ) {
			cameraToVertex = normalize( vec3( - viewMatrix[ 0 ][ 2 ], - viewMatrix[ 1 ][ 2 ], - viewMatrix[ 2 ][ 2 ] ) );
		} else {
			cameraToVertex = normalize( worldPosition.xyz - cameraPosition );
		}
		vec3 worldNormal = transformNormalByInverseViewMatrix( transformedNormal, viewMatrix );
		#ifdef ENVMAP_MODE_REFLECTION
			vReflect = reflect( cameraToVertex, worldNormal );
		#else
			vReflect = refract( cameraToVertex, worldNormal, refractionRatio );
		#endif
	#endif
#endif`,$b=`#ifdef USE_FOG
	vFogDepth = - mvPosition.z;
#endif`,jb=`#ifdef USE_FOG
	varying float vFogDepth;
#endif`,Qb=`#ifdef USE_FOG
	#ifdef FOG_EXP2
		float fogFactor = 1.0 - exp( - fogDensity * fogDensity * vFogDepth * vFogDepth );
	#else
		float fogFactor = smoothstep( fogNear, fogFar, vFogDepth );
	#endif
	gl_FragColor.rgb = mix( gl_FragColor.rgb, fogColor, fogFactor );
#endif`,eL=`#ifdef USE_FOG
	uniform vec3 fogColor;
	varying float vFogDepth;
	#ifdef FOG_EXP2
		uniform float fogDensity;
	#else
		uniform float fogNear;
		uniform float fogFar;
	#endif
#endif`,tL=`#ifdef USE_GRADIENTMAP
	uniform sampler2D gradientMap;
#endif
vec3 getGradientIrradiance( vec3 normal, vec3 lightDirection ) {
	float dotNL = dot( normal, lightDirection );
	vec2 coord = vec2( dotNL * 0.5 + 0.5, 0.0 );
	#ifdef USE_GRADIENTMAP
		return vec3( textureLod( gradientMap, coord, 0.0 ).r );
	#else
		vec2 fw = fwidth( coord ) * 0.5;
		return mix( vec3( 0.7 ), vec3( 1.0 ), smoothstep( 0.7 - fw.x, 0.7 + fw.x, coord.x ) );
	#endif
}`,nL=`#ifdef USE_LIGHTMAP
	uniform sampler2D lightMap;
	uniform float lightMapIntensity;
#endif`,aL=`LambertMaterial material;
material.diffuseColor = diffuseColor.rgb;
material.specularStrength = specularStrength;`,iL=`varying vec3 vViewPosition;
struct LambertMaterial {
	vec3 diffuseColor;
	float specularStrength;
};
void RE_Direct_Lambert( const in IncidentLight directLight, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in LambertMaterial material, inout ReflectedLight reflectedLight ) {
	float dotNL = saturate( dot( geometryNormal, directLight.direction ) );
	vec3 irradiance = dotNL * directLight.color;
	reflectedLight.directDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
}
void RE_IndirectDiffuse_Lambert( const in vec3 irradiance, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in LambertMaterial material, inout ReflectedLight reflectedLight ) {
	reflectedLight.indirectDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
}
#define RE_Direct				RE_Direct_Lambert
#define RE_IndirectDiffuse		RE_IndirectDiffuse_Lambert`,sL=`uniform bool receiveShadow;
uniform vec3 ambientLightColor;
vec3 getAmbientLightIrradiance( const in vec3 ambientLightColor ) {
	vec3 irradiance = ambientLightColor;
	return irradiance;
}
float getDistanceAttenuation( const in float lightDistance, const in float cutoffDistance, const in float decayExponent ) {
	float distanceFalloff = 1.0 / max( pow( lightDistance, decayExponent ), 0.01 );
	if ( cutoffDistance > 0.0 ) {
		distanceFalloff *= pow2( saturate( 1.0 - pow4( lightDistance / cutoffDistance ) ) );
	}
	return distanceFalloff;
}
float getSpotAttenuation( const in float coneCosine, const in float penumbraCosine, const in float angleCosine ) {
	return smoothstep( coneCosine, penumbraCosine, angleCosine );
}
#if NUM_SUN_LIGHTS > 0
	struct SunLight {
		vec3 direction;
		vec3 color;
	};
	uniform SunLight sunLights[ NUM_SUN_LIGHTS ];
	void getSunLightInfo( const in SunLight sunLight, out IncidentLight light ) {
		light.color = sunLight.color;
		light.direction = sunLight.direction;
		light.visible = true;
	}
#endif
#if NUM_DIR_LIGHTS > 0
	struct DirectionalLight {
		vec3 direction;
		vec3 color;
	};
	uniform DirectionalLight directionalLights[ NUM_DIR_LIGHTS ];
	void getDirectionalLightInfo( const in DirectionalLight directionalLight, out IncidentLight light ) {
		light.color = directionalLight.color;
		light.direction = directionalLight.direction;
		light.visible = true;
	}
#endif
#if NUM_POINT_LIGHTS > 0
	struct PointLight {
		vec3 position;
		vec3 color;
		float distance;
		float decay;
	};
	uniform PointLight pointLights[ NUM_POINT_LIGHTS ];
	void getPointLightInfo( const in PointLight pointLight, const in vec3 geometryPosition, out IncidentLight light ) {
		vec3 lVector = pointLight.position - geometryPosition;
		light.direction = normalize( lVector );
		float lightDistance = length( lVector );
		light.color = pointLight.color;
		light.color *= getDistanceAttenuation( lightDistance, pointLight.distance, pointLight.decay );
		light.visible = ( light.color != vec3( 0.0 ) );
	}
#endif
#if NUM_SPOT_LIGHTS > 0
	struct SpotLight {
		vec3 position;
		vec3 direction;
		vec3 color;
		float distance;
		float decay;
		float coneCos;
		float penumbraCos;
	};
	uniform SpotLight spotLights[ NUM_SPOT_LIGHTS ];
	void getSpotLightInfo( const in SpotLight spotLight, const in vec3 geometryPosition, out IncidentLight light ) {
		vec3 lVector = spotLight.position - geometryPosition;
		light.direction = normalize( lVector );
		float angleCos = dot( light.direction, spotLight.direction );
		float spotAttenuation = getSpotAttenuation( spotLight.coneCos, spotLight.penumbraCos, angleCos );
		if ( spotAttenuation > 0.0 ) {
			float lightDistance = length( lVector );
			light.color = spotLight.color * spotAttenuation;
			light.color *= getDistanceAttenuation( lightDistance, spotLight.distance, spotLight.decay );
			light.visible = ( light.color != vec3( 0.0 ) );
		} else {
			light.color = vec3( 0.0 );
			light.visible = false;
		}
	}
#endif
#if NUM_RECT_AREA_LIGHTS > 0
	struct RectAreaLight {
		vec3 color;
		vec3 position;
		vec3 halfWidth;
		vec3 halfHeight;
	};
	uniform sampler2D ltc_1;	uniform sampler2D ltc_2;
	uniform RectAreaLight rectAreaLights[ NUM_RECT_AREA_LIGHTS ];
#endif
#if NUM_HEMI_LIGHTS > 0
	struct HemisphereLight {
		vec3 direction;
		vec3 skyColor;
		vec3 groundColor;
	};
	uniform HemisphereLight hemisphereLights[ NUM_HEMI_LIGHTS ];
	vec3 getHemisphereLightIrradiance( const in HemisphereLight hemiLight, const in vec3 normal ) {
		float dotNL = dot( normal, hemiLight.direction );
		float hemiDiffuseWeight = 0.5 * dotNL + 0.5;
		vec3 irradiance = mix( hemiLight.groundColor, hemiLight.skyColor, hemiDiffuseWeight );
		return irradiance;
	}
	vec3 getHemisphereLightRadiance( const in HemisphereLight hemiLight, const in vec3 radianceVec, const in float roughness ) {
		float alpha = pow2( roughness );
		float t = 2.0 * alpha / ( 1.0 + alpha );
		float dotRL = dot( radianceVec, hemiLight.direction );
		float pixelHalfWidth = 0.5 * length( vec2( dFdx( dotRL ), dFdy( dotRL ) ) );
		float lobeWidth2 = pow2( t ) * ( 1.0 - pow2( dotRL ) );
		float upper = sqrt( pow2( dotRL + pixelHalfWidth ) + lobeWidth2 );
		float lower = sqrt( pow2( dotRL - pixelHalfWidth ) + lobeWidth2 );
		float hemiSpecularWeight = saturate( dotRL / max( upper + lower, 2e-4 ) + 0.5 );
		return mix( hemiLight.groundColor, hemiLight.skyColor, hemiSpecularWeight ) * RECIPROCAL_PI;
	}
#endif
vec3 getIndirectLightRadiance( const in vec3 lookupVec, const in vec3 lookupNormal, const in float roughness ) {
	vec3 radiance = getAmbientLightIrradiance( ambientLightColor ) * RECIPROCAL_PI;
	#if ( NUM_HEMI_LIGHTS > 0 )
		vec3 radianceVec = normalize( mix( lookupVec, lookupNormal, pow4( roughness ) ) );
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_HEMI_LIGHTS; i ++ ) {
			radiance += getHemisphereLightRadiance( hemisphereLights[ i ], radianceVec, roughness );
		}
		#pragma unroll_loop_end
	#endif
	return radiance;
}
#include <lightprobes_pars_fragment>`,rL=`#ifdef USE_ANISOTROPY
	vec3 getAnisotropyBentNormal( const in vec3 viewDir, const in vec3 normal, const in float roughness, const in vec3 bitangent, const in float anisotropy ) {
		vec3 bentNormal = cross( bitangent, viewDir );
		bentNormal = normalize( cross( bentNormal, bitangent ) );
		return normalize( mix( bentNormal, normal, pow2( pow2( 1.0 - anisotropy * ( 1.0 - roughness ) ) ) ) );
	}
#endif
#ifdef USE_ENVMAP
	vec3 getIBLIrradiance( const in vec3 normal ) {
		#ifdef ENVMAP_TYPE_PMREM
			vec3 worldNormal = transformNormalByInverseViewMatrix( normal, viewMatrix );
			vec4 envMapColor = textureLod( envMap, envMapRotation * worldNormal, ENVMAP_MAX_LOD );
			return PI * envMapColor.rgb * envMapIntensity;
		#else
			return vec3( 0.0 );
		#endif
	}
	vec3 getIBLRadiance( const in vec3 viewDir, const in vec3 normal, const in float roughness ) {
		#ifdef ENVMAP_TYPE_PMREM
			vec3 reflectVec = reflect( - viewDir, normal );
			reflectVec = normalize( mix( reflectVec, normal, pow4( roughness ) ) );
			reflectVec = transformDirectionByInverseViewMatrix( reflectVec, viewMatrix );
			vec4 envMapColor = textureLod( envMap, envMapRotation * reflectVec, roughnessToMip( roughness ) );
			return envMapColor.rgb * envMapIntensity;
		#else
			return vec3( 0.0 );
		#endif
	}
	#ifdef USE_RETROREFLECTION
		vec3 getIBLRetroRadiance( const in vec3 viewDir, const in vec3 normal, const in float roughness ) {
			#ifdef ENVMAP_TYPE_PMREM
				vec3 retroVec = normalize( mix( viewDir, normal, pow4( roughness ) ) );
				retroVec = transformDirectionByInverseViewMatrix( retroVec, viewMatrix );
				vec4 envMapColor = textureLod( envMap, envMapRotation * retroVec, roughnessToMip( roughness ) );
				return envMapColor.rgb * envMapIntensity;
			#else
				return vec3( 0.0 );
			#endif
		}
	#endif
	#ifdef USE_ANISOTROPY
		vec3 getIBLAnisotropyRadiance( const in vec3 viewDir, const in vec3 normal, const in float roughness, const in vec3 bitangent, const in float anisotropy ) {
			#ifdef ENVMAP_TYPE_PMREM
				return getIBLRadiance( viewDir, getAnisotropyBentNormal( viewDir, normal, roughness, bitangent, anisotropy ), roughness );
			#else
				return vec3( 0.0 );
			#endif
		}
		#ifdef USE_RETROREFLECTION
			vec3 getIBLAnisotropyRetroRadiance( const in vec3 viewDir, const in vec3 normal, const in float roughness, const in vec3 bitangent, const in float anisotropy ) {
				#ifdef ENVMAP_TYPE_PMREM
					return getIBLRetroRadiance( viewDir, getAnisotropyBentNormal( viewDir, normal, roughness, bitangent, anisotropy ), roughness );
				#else
					return vec3( 0.0 );
				#endif
			}
		#endif
	#endif
#endif`,oL=`ToonMaterial material;
material.diffuseColor = diffuseColor.rgb;`,lL=`varying vec3 vViewPosition;
struct ToonMaterial {
	vec3 diffuseColor;
};
void RE_Direct_Toon( const in IncidentLight directLight, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in ToonMaterial material, inout ReflectedLight reflectedLight ) {
	vec3 irradiance = getGradientIrradiance( geometryNormal, directLight.direction ) * directLight.color;
	reflectedLight.directDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
}
void RE_IndirectDiffuse_Toon( const in vec3 irradiance, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in ToonMaterial material, inout ReflectedLight reflectedLight ) {
	reflectedLight.indirectDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
}
#define RE_Direct				RE_Direct_Toon
#define RE_IndirectDiffuse		RE_IndirectDiffuse_Toon`,uL=`BlinnPhongMaterial material;
material.diffuseColor = diffuseColor.rgb;
material.specularColor = specular;
material.specularShininess = shininess;
material.specularStrength = specularStrength;`,cL=`varying vec3 vViewPosition;
struct BlinnPhongMaterial {
	vec3 diffuseColor;
	vec3 specularColor;
	float specularShininess;
	float specularStrength;
};
void RE_Direct_BlinnPhong( const in IncidentLight directLight, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in BlinnPhongMaterial material, inout ReflectedLight reflectedLight ) {
	float dotNL = saturate( dot( geometryNormal, directLight.direction ) );
	vec3 irradiance = dotNL * directLight.color;
	reflectedLight.directDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
	reflectedLight.directSpecular += irradiance * BRDF_BlinnPhong( directLight.direction, geometryViewDir, geometryNormal, material.specularColor, material.specularShininess ) * material.specularStrength;
}
void RE_IndirectDiffuse_BlinnPhong( const in vec3 irradiance, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in BlinnPhongMaterial material, inout ReflectedLight reflectedLight ) {
	reflectedLight.indirectDiffuse += irradiance * BRDF_Lambert( material.diffuseColor );
}
#define RE_Direct				RE_Direct_BlinnPhong
#define RE_IndirectDiffuse		RE_IndirectDiffuse_BlinnPhong`,dL=`PhysicalMaterial material;
material.diffuseColor = diffuseColor.rgb;
material.diffuseContribution = diffuseColor.rgb * ( 1.0 - metalnessFactor );
material.metalness = metalnessFactor;
vec3 dxy = max( abs( dFdx( nonPerturbedNormal ) ), abs( dFdy( nonPerturbedNormal ) ) );
float geometryRoughness = max( max( dxy.x, dxy.y ), dxy.z );
material.roughness = max( roughnessFactor, 0.045 );
material.roughness += geometryRoughness;
material.roughness = min( material.roughness, 1.0 );
#ifdef USE_DIFFUSE_ROUGHNESS
	float diffuseRoughnessFactor = diffuseRoughness;
	#ifdef USE_DIFFUSE_ROUGHNESSMAP
		diffuseRoughnessFactor *= texture2D( diffuseRoughnessMap, vDiffuseRoughnessMapUv ).r;
	#endif
	material.diffuseRoughness = saturate( diffuseRoughnessFactor );
#endif
#ifdef IOR
	material.ior = ior;
	#ifdef USE_SPECULAR
		float specularIntensityFactor = specularIntensity;
		vec3 specularColorFactor = specularColor;
		#ifdef USE_SPECULAR_COLORMAP
			specularColorFactor *= texture2D( specularColorMap, vSpecularColorMapUv ).rgb;
		#endif
		#ifdef USE_SPECULAR_INTENSITYMAP
			specularIntensityFactor *= texture2D( specularIntensityMap, vSpecularIntensityMapUv ).a;
		#endif
		material.specularF90 = mix( specularIntensityFactor, 1.0, metalnessFactor );
	#else
		float specularIntensityFactor = 1.0;
		vec3 specularColorFactor = vec3( 1.0 );
		material.specularF90 = 1.0;
	#endif
	material.specularColor = min( pow2( ( material.ior - 1.0 ) / ( material.ior + 1.0 ) ) * specularColorFactor, vec3( 1.0 ) ) * specularIntensityFactor;
	material.specularColorBlended = mix( material.specularColor, diffuseColor.rgb, metalnessFactor );
#else
	material.specularColor = vec3( 0.04 );
	material.specularColorBlended = mix( material.specularColor, diffuseColor.rgb, metalnessFactor );
	material.specularF90 = 1.0;
#endif
#ifdef USE_CLEARCOAT
	material.clearcoat = clearcoat;
	material.clearcoatRoughness = clearcoatRoughness;
	material.clearcoatF0 = vec3( 0.04 );
	material.clearcoatF90 = 1.0;
	#ifdef USE_CLEARCOATMAP
		material.clearcoat *= texture2D( clearcoatMap, vClearcoatMapUv ).x;
	#endif
	#ifdef USE_CLEARCOAT_ROUGHNESSMAP
		material.clearcoatRoughness *= texture2D( clearcoatRoughnessMap, vClearcoatRoughnessMapUv ).y;
	#endif
	material.clearcoat = saturate( material.clearcoat );	material.clearcoatRoughness = max( material.clearcoatRoughness, 0.045 );
	material.clearcoatRoughness += geometryRoughness;
	material.clearcoatRoughness = min( material.clearcoatRoughness, 1.0 );
#endif
#ifdef USE_DISPERSION
	material.dispersion = dispersion;
#endif
#ifdef USE_RETROREFLECTION
	material.retroreflectivity = retroreflectivity;
#endif
#ifdef USE_IRIDESCENCE
	material.iridescence = iridescence;
	material.iridescenceIOR = iridescenceIOR;
	#ifdef USE_IRIDESCENCEMAP
		material.iridescence *= texture2D( iridescenceMap, vIridescenceMapUv ).r;
	#endif
	#ifdef USE_IRIDESCENCE_THICKNESSMAP
		material.iridescenceThickness = (iridescenceThicknessMaximum - iridescenceThicknessMinimum) * texture2D( iridescenceThicknessMap, vIridescenceThicknessMapUv ).g + iridescenceThicknessMinimum;
	#else
		material.iridescenceThickness = iridescenceThicknessMaximum;
	#endif
#endif
#ifdef USE_SHEEN
	material.sheenColor = sheenColor;
	#ifdef USE_SHEEN_COLORMAP
		material.sheenColor *= texture2D( sheenColorMap, vSheenColorMapUv ).rgb;
	#endif
	material.sheenRoughness = clamp( sheenRoughness, 0.0001, 1.0 );
	#ifdef USE_SHEEN_ROUGHNESSMAP
		material.sheenRoughness *= texture2D( sheenRoughnessMap, vSheenRoughnessMapUv ).a;
	#endif
#endif
#ifdef USE_ANISOTROPY
	#ifdef USE_ANISOTROPYMAP
		mat2 anisotropyMat = mat2( anisotropyVector.x, anisotropyVector.y, - anisotropyVector.y, anisotropyVector.x );
		vec3 anisotropyPolar = texture2D( anisotropyMap, vAnisotropyMapUv ).rgb;
		vec2 anisotropyV = anisotropyMat * normalize( 2.0 * anisotropyPolar.rg - vec2( 1.0 ) ) * anisotropyPolar.b;
	#else
		vec2 anisotropyV = anisotropyVector;
	#endif
	material.anisotropy = length( anisotropyV );
	if( material.anisotropy == 0.0 ) {
		anisotropyV = vec2( 1.0, 0.0 );
	} else {
		anisotropyV /= material.anisotropy;
		material.anisotropy = saturate( material.anisotropy );
	}
	material.alphaT = mix( pow2( material.roughness ), 1.0, pow2( material.anisotropy ) );
	material.anisotropyT = tbn[ 0 ] * anisotropyV.x + tbn[ 1 ] * anisotropyV.y;
	material.anisotropyB = tbn[ 1 ] * anisotropyV.x - tbn[ 0 ] * anisotropyV.y;
#endif`,fL=`uniform sampler2D dfgLUT;
struct PhysicalMaterial {
	vec3 diffuseColor;
	vec3 diffuseContribution;
	vec3 specularColor;
	vec3 specularColorBlended;
	float roughness;
	float metalness;
	float specularF90;
	float dispersion;
	vec2 dfg;
	vec3 multiScatteringCompensation;
	#ifdef USE_DIFFUSE_ROUGHNESS
		float diffuseRoughness;
	#endif
	#ifdef USE_RETROREFLECTION
		float retroreflectivity;
	#endif
	#ifdef USE_CLEARCOAT
		float clearcoat;
		float clearcoatRoughness;
		vec3 clearcoatF0;
		float clearcoatF90;
	#endif
	#ifdef USE_IRIDESCENCE
		float iridescence;
		float iridescenceIOR;
		float iridescenceThickness;
		vec3 iridescenceFresnel;
		vec3 iridescenceF0Dielectric;
		vec3 iridescenceF0Metallic;
	#endif
	#ifdef USE_SHEEN
		vec3 sheenColor;
		float sheenRoughness;
	#endif
	#ifdef IOR
		float ior;
	#endif
	#ifdef USE_TRANSMISSION
		float transmission;
		float transmissionAlpha;
		float thickness;
		float attenuationDistance;
		vec3 attenuationColor;
	#endif
	#ifdef USE_ANISOTROPY
		float anisotropy;
		float alphaT;
		vec3 anisotropyT;
		vec3 anisotropyB;
	#endif
};
vec3 clearcoatSpecularDirect = vec3( 0.0 );
vec3 clearcoatSpecularIndirect = vec3( 0.0 );
vec3 sheenSpecularDirect = vec3( 0.0 );
vec3 sheenSpecularIndirect = vec3(0.0 );
vec3 Schlick_to_F0( const in vec3 f, const in float f90, const in float dotVH ) {
    float x = clamp( 1.0 - dotVH, 0.0, 1.0 );
    float x2 = x * x;
    float x5 = clamp( x * x2 * x2, 0.0, 0.9999 );
    return ( f - vec3( f90 ) * x5 ) / ( 1.0 - x5 );
}
#ifdef USE_DIFFUSE_ROUGHNESS
	const float EON_EPSILON = 1e-7;
	float FON_DirectionalAlbedo( const in float mu, const in float roughness, const in float A ) {
		float muComp = 1.0 - mu;
		float gOverPi = muComp * ( 0.0571085289 + muComp * ( 0.491881867 + muComp * ( - 0.332181442 + muComp * 0.0714429953 ) ) );
		return A * ( 1.0 + roughness * gOverPi );
	}
	vec3 BRDF_EON( const in vec3 lightDir, const in vec3 viewDir, const in vec3 normal, const in vec3 diffuseColor, const in float roughness ) {
		vec3 rho = saturate( diffuseColor );
		if ( roughness <= EON_EPSILON ) return BRDF_Lambert( rho );
		float dotNL = saturate( dot( normal, lightDir ) );
		float dotNV = saturate( dot( normal, viewDir ) );
		float s = dot( lightDir, viewDir ) - dotNL * dotNV;
		float sOverT = ( s > 0.0 ) ? s / max( max( dotNL, dotNV ), EON_EPSILON ) : s;
		float A = 1.0 / ( 1.0 + ( 0.5 - 2.0 / ( 3.0 * PI ) ) * roughness );
		vec3 singleScatter = rho * RECIPROCAL_PI * A * ( 1.0 + roughness * sOverT );
		float averageAlbedo = A * ( 1.0 + ( 2.0 / 3.0 - 28.0 / ( 15.0 * PI ) ) * roughness );
		float albedoV = FON_DirectionalAlbedo( dotNV, roughness, A );
		float albedoL = FON_DirectionalAlbedo( dotNL, roughness, A );
		vec3 rhoMultiScatter = rho * rho * averageAlbedo / max( vec3( EON_EPSILON ), vec3( 1.0 ) - rho * ( 1.0 - averageAlbedo ) );
		vec3 multiScatter = rhoMultiScatter * RECIPROCAL_PI
			* max( EON_EPSILON, 1.0 - albedoV )
			* max( EON_EPSILON, 1.0 - albedoL )
			/ max( EON_EPSILON, 1.0 - averageAlbedo );
		return singleScatter + multiScatter;
	}
	vec3 EON_DirectionalAlbedo( const in vec3 diffuseColor, const in float roughness, const in float dotNV ) {
		vec3 rho = saturate( diffuseColor );
		if ( roughness <= EON_EPSILON ) return rho;
		float A = 1.0 / ( 1.0 + ( 0.5 - 2.0 / ( 3.0 * PI ) ) * roughness );
		float directionalAlbedo = FON_DirectionalAlbedo( dotNV, roughness, A );
		float averageAlbedo = A * ( 1.0 + ( 2.0 / 3.0 - 28.0 / ( 15.0 * PI ) ) * roughness );
		vec3 rhoMultiScatter = rho * rho * averageAlbedo / max( vec3( EON_EPSILON ), vec3( 1.0 ) - rho * ( 1.0 - averageAlbedo ) );
		return rho * directionalAlbedo + rhoMultiScatter * ( 1.0 - directionalAlbedo );
	}
#endif
float V_GGX_SmithCorrelated( const in float alpha, const in float dotNL, const in float dotNV ) {
	float a2 = pow2( alpha );
	float gv = dotNL * sqrt( a2 + ( 1.0 - a2 ) * pow2( dotNV ) );
	float gl = dotNV * sqrt( a2 + ( 1.0 - a2 ) * pow2( dotNL ) );
	return 0.5 / max( gv + gl, EPSILON );
}
float D_GGX( const in float alpha, const in float dotNH ) {
	float a2 = pow2( alpha );
	float denom = pow2( dotNH ) * ( a2 - 1.0 ) + 1.0;
	return RECIPROCAL_PI * a2 / pow2( denom );
}
#ifdef USE_ANISOTROPY
	float V_GGX_SmithCorrelated_Anisotropic( const in float alphaT, const in float alphaB, const in float dotTV, const in float dotBV, const in float dotTL, const in float dotBL, const in float dotNV, const in float dotNL ) {
		float gv = dotNL * length( vec3( alphaT * dotTV, alphaB * dotBV, dotNV ) );
		float gl = dotNV * length( vec3( alphaT * dotTL, alphaB * dotBL, dotNL ) );
		return 0.5 / max( gv + gl, EPSILON );
	}
	float D_GGX_Anisotropic( const in float alphaT, const in float alphaB, const in float dotNH, const in float dotTH, const in float dotBH ) {
		float a2 = alphaT * alphaB;
		highp vec3 v = vec3( alphaB * dotTH, alphaT * dotBH, a2 * dotNH );
		highp float v2 = dot( v, v );
		float w2 = a2 / v2;
		return RECIPROCAL_PI * a2 * pow2 ( w2 );
	}
#endif
#ifdef USE_CLEARCOAT
	vec3 BRDF_GGX_Clearcoat( const in vec3 lightDir, const in vec3 viewDir, const in vec3 normal, const in PhysicalMaterial material) {
		vec3 f0 = material.clearcoatF0;
		float f90 = material.clearcoatF90;
		float roughness = max( material.clearcoatRoughness, 0.045 );
		float alpha = pow2( roughness );
		vec3 halfDir = normalize( lightDir + viewDir );
		float dotNL = saturate( dot( normal, lightDir ) );
		float dotNV = saturate( dot( normal, viewDir ) );
		float dotNH = saturate( dot( normal, halfDir ) );
		float dotVH = saturate( dot( viewDir, halfDir ) );
		vec3 F = F_Schlick( f0, f90, dotVH );
		float V = V_GGX_SmithCorrelated( alpha, dotNL, dotNV );
		float D = D_GGX( alpha, dotNH );
		return F * ( V * D );
	}
#endif
vec3 BRDF_GGX( const in vec3 lightDir, const in vec3 viewDir, const in vec3 normal, const in PhysicalMaterial material ) {
	vec3 f0 = material.specularColorBlended;
	float f90 = material.specularF90;
	float roughness = max( material.roughness, 0.045 );
	float alpha = pow2( roughness );
	vec3 halfDir = normalize( lightDir + viewDir );
	float dotNL = saturate( dot( normal, lightDir ) );
	float dotNV = saturate( dot( normal, viewDir ) );
	float dotNH = saturate( dot( normal, halfDir ) );
	float dotVH = saturate( dot( viewDir, halfDir ) );
	vec3 F = F_Schlick( f0, f90, dotVH );
	#ifdef USE_IRIDESCENCE
		F = mix( F, material.iridescenceFresnel, material.iridescence );
	#endif
	#ifdef USE_ANISOTROPY
		float dotTL = dot( material.anisotropyT, lightDir );
		float dotTV = dot( material.anisotropyT, viewDir );
		float dotTH = dot( material.anisotropyT, halfDir );
		float dotBL = dot( material.anisotropyB, lightDir );
		float dotBV = dot( material.anisotropyB, viewDir );
		float dotBH = dot( material.anisotropyB, halfDir );
		float alphaT = max( material.alphaT, alpha );
		float V = V_GGX_SmithCorrelated_Anisotropic( alphaT, alpha, dotTV, dotBV, dotTL, dotBL, dotNV, dotNL );
		float D = D_GGX_Anisotropic( alphaT, alpha, dotNH, dotTH, dotBH );
	#else
		float V = V_GGX_SmithCorrelated( alpha, dotNL, dotNV );
		float D = D_GGX( alpha, dotNH );
	#endif
	return F * ( V * D );
}
vec2 LTC_Uv( const in vec3 N, const in vec3 V, const in float roughness ) {
	const float LUT_SIZE = 64.0;
	const float LUT_SCALE = ( LUT_SIZE - 1.0 ) / LUT_SIZE;
	const float LUT_BIAS = 0.5 / LUT_SIZE;
	float dotNV = saturate( dot( N, V ) );
	vec2 uv = vec2( roughness, sqrt( 1.0 - dotNV ) );
	uv = uv * LUT_SCALE + LUT_BIAS;
	return uv;
}
float LTC_ClippedSphereFormFactor( const in vec3 f ) {
	float l = length( f );
	return max( ( l * l + f.z ) / ( l + 1.0 ), 0.0 );
}
vec3 LTC_EdgeVectorFormFactor( const in vec3 v1, const in vec3 v2 ) {
	float x = dot( v1, v2 );
	float y = abs( x );
	float a = 0.8543985 + ( 0.4965155 + 0.0145206 * y ) * y;
	float b = 3.4175940 + ( 4.1616724 + y ) * y;
	float v = a / b;
	float theta_sintheta = ( x > 0.0 ) ? v : 0.5 * inversesqrt( max( 1.0 - x * x, 1e-7 ) ) - v;
	return cross( v1, v2 ) * theta_sintheta;
}
vec3 LTC_Evaluate( const in vec3 N, const in vec3 V, const in vec3 P, const in mat3 mInv, const in vec3 rectCoords[ 4 ] ) {
	vec3 v1 = rectCoords[ 1 ] - rectCoords[ 0 ];
	vec3 v2 = rectCoords[ 3 ] - rectCoords[ 0 ];
	vec3 lightNormal = cross( v1, v2 );
	if( dot( lightNormal, P - rectCoords[ 0 ] ) < 0.0 ) return vec3( 0.0 );
	vec3 T1, T2;
	T1 = normalize( V - N * dot( V, N ) );
	T2 = - cross( N, T1 );
	mat3 mat = mInv * transpose( mat3( T1, T2, N ) );
	vec3 coords[ 4 ];
	coords[ 0 ] = mat * ( rectCoords[ 0 ] - P );
	coords[ 1 ] = mat * ( rectCoords[ 1 ] - P );
	coords[ 2 ] = mat * ( rectCoords[ 2 ] - P );
	coords[ 3 ] = mat * ( rectCoords[ 3 ] - P );
	coords[ 0 ] = normalize( coords[ 0 ] );
	coords[ 1 ] = normalize( coords[ 1 ] );
	coords[ 2 ] = normalize( coords[ 2 ] );
	coords[ 3 ] = normalize( coords[ 3 ] );
	vec3 vectorFormFactor = vec3( 0.0 );
	vectorFormFactor += LTC_EdgeVectorFormFactor( coords[ 0 ], coords[ 1 ] );
	vectorFormFactor += LTC_EdgeVectorFormFactor( coords[ 1 ], coords[ 2 ] );
	vectorFormFactor += LTC_EdgeVectorFormFactor( coords[ 2 ], coords[ 3 ] );
	vectorFormFactor += LTC_EdgeVectorFormFactor( coords[ 3 ], coords[ 0 ] );
	float result = LTC_ClippedSphereFormFactor( vectorFormFactor );
	return vec3( result );
}
#if defined( USE_SHEEN )
float D_Charlie( float roughness, float dotNH ) {
	float alpha = pow2( roughness );
	float invAlpha = 1.0 / alpha;
	float cos2h = dotNH * dotNH;
	float sin2h = max( 1.0 - cos2h, 0.0078125 );
	return ( 2.0 + invAlpha ) * pow( sin2h, invAlpha * 0.5 ) / ( 2.0 * PI );
}
float V_Neubelt( float dotNV, float dotNL ) {
	return saturate( 1.0 / ( 4.0 * ( dotNL + dotNV - dotNL * dotNV ) ) );
}
vec3 BRDF_Sheen( const in vec3 lightDir, const in vec3 viewDir, const in vec3 normal, vec3 sheenColor, const in float sheenRoughness ) {
	vec3 halfDir = normalize( lightDir + viewDir );
	float dotNL = saturate( dot( normal, lightDir ) );
	float dotNV = saturate( dot( normal, viewDir ) );
	float dotNH = saturate( dot( normal, halfDir ) );
	float D = D_Charlie( sheenRoughness, dotNH );
	float V = V_Neubelt( dotNV, dotNL );
	return sheenColor * ( D * V );
}
#endif
float IBLSheenBRDF( const in vec3 normal, const in vec3 viewDir, const in float roughness ) {
	float dotNV = saturate( dot( normal, viewDir ) );
	float r2 = roughness * roughness;
	float rInv = 1.0 / ( roughness + 0.1 );
	float a = -1.9362 + 1.0678 * roughness + 0.4573 * r2 - 0.8469 * rInv;
	float b = -0.6014 + 0.5538 * roughness - 0.4670 * r2 - 0.1255 * rInv;
	float DG = exp( a * dotNV + b );
	return saturate( DG );
}
vec3 EnvironmentBRDF( const in vec3 normal, const in vec3 viewDir, const in vec3 specularColor, const in float specularF90, const in float roughness ) {
	float dotNV = saturate( dot( normal, viewDir ) );
	vec2 fab = textureLod( dfgLUT, vec2( roughness, dotNV ), 0.0 ).rg;
	return specularColor * fab.x + specularF90 * fab.y;
}
#ifdef USE_IRIDESCENCE
void computeMultiscatteringIridescence( const in vec2 fab, const in vec3 specularColor, const in float specularF90, const in float iridescence, const in vec3 iridescenceF0, inout vec3 singleScatter, inout vec3 multiScatter ) {
#else
void computeMultiscattering( const in vec2 fab, const in vec3 specularColor, const in float specularF90, inout vec3 singleScatter, inout vec3 multiScatter ) {
#endif
	#ifdef USE_IRIDESCENCE
		vec3 Fr = mix( specularColor, iridescenceF0, iridescence );
	#else
		vec3 Fr = specularColor;
	#endif
	vec3 FssEss = Fr * fab.x + specularF90 * fab.y;
	float Ess = fab.x + fab.y;
	float Ems = 1.0 - Ess;
	vec3 Favg = Fr + ( 1.0 - Fr ) * 0.047619;	vec3 Fms = FssEss * Favg / ( 1.0 - Ems * Favg );
	singleScatter += FssEss;
	multiScatter += Fms * Ems;
}
#if NUM_RECT_AREA_LIGHTS > 0
	void RE_Direct_RectArea_Physical( const in RectAreaLight rectAreaLight, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflectedLight ) {
		vec3 normal = geometryNormal;
		vec3 viewDir = geometryViewDir;
		vec3 position = geometryPosition;
		vec3 lightPos = rectAreaLight.position;
		vec3 halfWidth = rectAreaLight.halfWidth;
		vec3 halfHeight = rectAreaLight.halfHeight;
		vec3 lightColor = rectAreaLight.color;
		float roughness = material.roughness;
		vec3 rectCoords[ 4 ];
		rectCoords[ 0 ] = lightPos + halfWidth - halfHeight;		rectCoords[ 1 ] = lightPos - halfWidth - halfHeight;
		rectCoords[ 2 ] = lightPos - halfWidth + halfHeight;
		rectCoords[ 3 ] = lightPos + halfWidth + halfHeight;
		vec2 uv = LTC_Uv( normal, viewDir, roughness );
		vec4 t1 = textureLod( ltc_1, uv, 0.0 );
		vec4 t2 = textureLod( ltc_2, uv, 0.0 );
		mat3 mInv = mat3(
			vec3( t1.x, 0, t1.y ),
			vec3(    0, 1,    0 ),
			vec3( t1.z, 0, t1.w )
		);
		vec3 fresnel = ( material.specularColorBlended * t2.x + ( material.specularF90 - material.specularColorBlended ) * t2.y );
		reflectedLight.directSpecular += lightColor * fresnel * LTC_Evaluate( normal, viewDir, position, mInv, rectCoords );
		reflectedLight.directDiffuse += lightColor * material.diffuseContribution * LTC_Evaluate( normal, viewDir, position, mat3( 1.0 ), rectCoords );
		#ifdef USE_CLEARCOAT
			vec3 Ncc = geometryClearcoatNormal;
			vec2 uvClearcoat = LTC_Uv( Ncc, viewDir, material.clearcoatRoughness );
			vec4 t1Clearcoat = textureLod( ltc_1, uvClearcoat, 0.0 );
			vec4 t2Clearcoat = textureLod( ltc_2, uvClearcoat, 0.0 );
			mat3 mInvClearcoat = mat3(
				vec3( t1Clearcoat.x, 0, t1Clearcoat.y ),
				vec3(             0, 1,             0 ),
				vec3( t1Clearcoat.z, 0, t1Clearcoat.w )
			);
			vec3 fresnelClearcoat = material.clearcoatF0 * t2Clearcoat.x + ( material.clearcoatF90 - material.clearcoatF0 ) * t2Clearcoat.y;
			clearcoatSpecularDirect += lightColor * fresnelClearcoat * LTC_Evaluate( Ncc, viewDir, position, mInvClearcoat, rectCoords );
		#endif
	}
#endif
void RE_Direct_Physical( const in IncidentLight directLight, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflectedLight ) {
	float dotNL = saturate( dot( geometryNormal, directLight.direction ) );
	vec3 irradiance = dotNL * directLight.color;
	#ifdef USE_CLEARCOAT
		float dotNLcc = saturate( dot( geometryClearcoatNormal, directLight.direction ) );
		vec3 ccIrradiance = dotNLcc * directLight.color;
		clearcoatSpecularDirect += ccIrradiance * BRDF_GGX_Clearcoat( directLight.direction, geometryViewDir, geometryClearcoatNormal, material );
	#endif
	#ifdef USE_SHEEN
 
 		sheenSpecularDirect += irradiance * BRDF_Sheen( directLight.direction, geometryViewDir, geometryNormal, material.sheenColor, material.sheenRoughness );
 
 		float sheenAlbedoV = IBLSheenBRDF( geometryNormal, geometryViewDir, material.sheenRoughness );
 		float sheenAlbedoL = IBLSheenBRDF( geometryNormal, directLight.direction, material.sheenRoughness );
 
 		float sheenEnergyComp = 1.0 - max3( material.sheenColor ) * max( sheenAlbedoV, sheenAlbedoL );
 
 		irradiance *= sheenEnergyComp;
 
 	#endif
	vec3 specularBRDF = BRDF_GGX( directLight.direction, geometryViewDir, geometryNormal, material );
	#ifdef USE_RETROREFLECTION
		vec3 retroViewDir = reflect( - geometryViewDir, geometryNormal );
		vec3 retroSpecularBRDF = BRDF_GGX( directLight.direction, retroViewDir, geometryNormal, material );
		specularBRDF = mix( specularBRDF, retroSpecularBRDF, saturate( material.retroreflectivity ) );
	#endif
	reflectedLight.directSpecular += irradiance * specularBRDF * material.multiScatteringCompensation;
	vec3 halfDir = normalize( directLight.direction + geometryViewDir );
	float dotVH = saturate( dot( geometryViewDir, halfDir ) );
	vec3 F = F_Schlick( material.specularColor, material.specularF90, dotVH );
	#ifdef USE_RETROREFLECTION
		vec3 retroHalfDir = normalize( directLight.direction + retroViewDir );
		float dotRetroVH = saturate( dot( retroViewDir, retroHalfDir ) );
		vec3 retroF = F_Schlick( material.specularColor, material.specularF90, dotRetroVH );
		F = mix( F, retroF, saturate( material.retroreflectivity ) );
	#endif
	#ifdef USE_DIFFUSE_ROUGHNESS
		vec3 diffuseBRDF = BRDF_EON( directLight.direction, geometryViewDir, geometryNormal, material.diffuseColor, material.diffuseRoughness ) * ( 1.0 - material.metalness );
	#else
		vec3 diffuseBRDF = BRDF_Lambert( material.diffuseContribution );
	#endif
	reflectedLight.directDiffuse += irradiance * diffuseBRDF * ( 1.0 - F );
}
void RE_IndirectDiffuse_Physical( const in vec3 irradiance, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflectedLight ) {
	vec3 singleScattering = vec3( 0.0 );
	vec3 multiScattering = vec3( 0.0 );
	#ifdef USE_IRIDESCENCE
		computeMultiscatteringIridescence( material.dfg, material.specularColor, material.specularF90, material.iridescence, material.iridescenceF0Dielectric, singleScattering, multiScattering );
	#else
		computeMultiscattering( material.dfg, material.specularColor, material.specularF90, singleScattering, multiScattering );
	#endif
	#ifdef USE_DIFFUSE_ROUGHNESS
		float dotNV = saturate( dot( geometryNormal, geometryViewDir ) );
		vec3 diffuseAlbedo = EON_DirectionalAlbedo( material.diffuseColor, material.diffuseRoughness, dotNV ) * ( 1.0 - material.metalness );
		vec3 diffuse = irradiance * RECIPROCAL_PI * diffuseAlbedo * ( 1.0 - singleScattering - multiScattering );
	#else
		vec3 diffuse = irradiance * BRDF_Lambert( material.diffuseContribution ) * ( 1.0 - singleScattering - multiScattering );
	#endif
	#ifdef USE_SHEEN
		float sheenAlbedo = IBLSheenBRDF( geometryNormal, geometryViewDir, material.sheenRoughness );
		sheenSpecularIndirect += irradiance * material.sheenColor * sheenAlbedo * RECIPROCAL_PI;
		float sheenEnergyComp = 1.0 - max3( material.sheenColor ) * sheenAlbedo;
		diffuse *= sheenEnergyComp;
	#endif
	reflectedLight.indirectDiffuse += diffuse;
}
void RE_IndirectSpecular_Physical( const in vec3 radiance, const in vec3 clearcoatRadiance, const in vec3 geometryPosition, const in vec3 geometryNormal, const in vec3 geometryViewDir, const in vec3 geometryClearcoatNormal, const in PhysicalMaterial material, inout ReflectedLight reflectedLight) {
	#ifdef USE_CLEARCOAT
		clearcoatSpecularIndirect += clearcoatRadiance * EnvironmentBRDF( geometryClearcoatNormal, geometryViewDir, material.clearcoatF0, material.clearcoatF90, material.clearcoatRoughness );
	#endif
	vec3 singleScatteringDielectric = vec3( 0.0 );
	vec3 multiScatteringDielectric = vec3( 0.0 );
	vec3 singleScatteringMetallic = vec3( 0.0 );
	vec3 multiScatteringMetallic = vec3( 0.0 );
	#ifdef USE_IRIDESCENCE
		computeMultiscatteringIridescence( material.dfg, material.specularColor, material.specularF90, material.iridescence, material.iridescenceF0Dielectric, singleScatteringDielectric, multiScatteringDielectric );
		computeMultiscatteringIridescence( material.dfg, material.diffuseColor, material.specularF90, material.iridescence, material.iridescenceF0Metallic, singleScatteringMetallic, multiScatteringMetallic );
	#else
		computeMultiscattering( material.dfg, material.specularColor, material.specularF90, singleScatteringDielectric, multiScatteringDielectric );
		computeMultiscattering( material.dfg, material.diffuseColor, material.specularF90, singleScatteringMetallic, multiScatteringMetallic );
	#endif
	vec3 singleScattering = mix( singleScatteringDielectric, singleScatteringMetallic, material.metalness );
	vec3 multiScattering = mix( multiScatteringDielectric, multiScatteringMetallic, material.metalness );
	vec3 indirectSpecular = radiance * ( singleScattering + multiScattering );
	#ifdef USE_SHEEN
		float sheenAlbedo = IBLSheenBRDF( geometryNormal, geometryViewDir, material.sheenRoughness );
		float sheenEnergyComp = 1.0 - max3( material.sheenColor ) * sheenAlbedo;
		indirectSpecular *= sheenEnergyComp;
	#endif
	reflectedLight.indirectSpecular += indirectSpecular;
}
#define RE_Direct				RE_Direct_Physical
#define RE_Direct_RectArea		RE_Direct_RectArea_Physical
#define RE_IndirectDiffuse		RE_IndirectDiffuse_Physical
#define RE_IndirectSpecular		RE_IndirectSpecular_Physical
float computeSpecularOcclusion( const in float dotNV, const in float ambientOcclusion, const in float roughness ) {
	return saturate( pow( dotNV + ambientOcclusion, exp2( - 16.0 * roughness - 1.0 ) ) - 1.0 + ambientOcclusion );
}
vec3 computeMultiBounceOcclusion( const in float visibility, const in vec3 albedo ) {
	vec3 a = 2.0404 * albedo - 0.3324;
	vec3 b = - 4.7951 * albedo + 0.6417;
	vec3 c = 2.7552 * albedo + 0.6903;
	return max( vec3( visibility ), ( ( visibility * a + b ) * visibility + c ) * visibility );
}`,hL=`
vec3 geometryPosition = - vViewPosition;
vec3 geometryNormal = normal;
vec3 geometryViewDir = ( isOrthographic ) ? vec3( 0, 0, 1 ) : normalize( vViewPosition );
vec3 geometryClearcoatNormal = vec3( 0.0 );
#ifdef USE_CLEARCOAT
	geometryClearcoatNormal = clearcoatNormal;
#endif
#ifdef USE_IRIDESCENCE
	float dotNVi = saturate( dot( normal, geometryViewDir ) );
	if ( material.iridescenceThickness == 0.0 ) {
		material.iridescence = 0.0;
	} else {
		material.iridescence = saturate( material.iridescence );
	}
	if ( material.iridescence > 0.0 ) {
		vec3 iridescenceFresnelDielectric = evalIridescence( 1.0, material.iridescenceIOR, dotNVi, material.iridescenceThickness, material.specularColor );
		vec3 iridescenceFresnelMetallic = evalIridescence( 1.0, material.iridescenceIOR, dotNVi, material.iridescenceThickness, material.diffuseColor );
		material.iridescenceFresnel = mix( iridescenceFresnelDielectric, iridescenceFresnelMetallic, material.metalness );
		material.iridescenceF0Dielectric = Schlick_to_F0( iridescenceFresnelDielectric, 1.0, dotNVi );
		material.iridescenceF0Metallic = Schlick_to_F0( iridescenceFresnelMetallic, 1.0, dotNVi );
	}
#endif
#ifdef STANDARD
	float dotNVms = saturate( dot( geometryNormal, geometryViewDir ) );
	material.dfg = textureLod( dfgLUT, vec2( material.roughness, dotNVms ), 0.0 ).rg;
	#if ( NUM_SUN_LIGHTS > 0 || NUM_DIR_LIGHTS > 0 || NUM_POINT_LIGHTS > 0 || NUM_SPOT_LIGHTS > 0 )
		float EssMs = material.dfg.x + material.dfg.y;
		material.multiScatteringCompensation = 1.0 + material.specularColorBlended * ( 1.0 / EssMs - 1.0 );
	#endif
#endif
IncidentLight directLight;
#if ( NUM_POINT_LIGHTS > 0 ) && defined( RE_Direct )
	PointLight pointLight;
	#if defined( USE_SHADOWMAP ) && NUM_POINT_LIGHT_SHADOWS > 0
	PointLightShadow pointLightShadow;
	#endif
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_POINT_LIGHTS; i ++ ) {
		pointLight = pointLights[ i ];
		getPointLightInfo( pointLight, geometryPosition, directLight );
		#if defined( USE_SHADOWMAP ) && ( UNROLLED_LOOP_INDEX < NUM_POINT_LIGHT_SHADOWS ) && ( defined( SHADOWMAP_TYPE_PCF ) || defined( SHADOWMAP_TYPE_BASIC ) )
		pointLightShadow = pointLightShadows[ i ];
		directLight.color *= ( directLight.visible && receiveShadow ) ? getPointShadow( pointShadowMap[ i ], pointLightShadow.shadowMapSize, pointLightShadow.shadowIntensity, pointLightShadow.shadowBias, pointLightShadow.shadowRadius, vPointShadowCoord[ i ], pointLightShadow.shadowCameraNear, pointLightShadow.shadowCameraFar ) : 1.0;
		#endif
		RE_Direct( directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
	}
	#pragma unroll_loop_end
#endif
#if ( NUM_SPOT_LIGHTS > 0 ) && defined( RE_Direct )
	SpotLight spotLight;
	vec4 spotColor;
	vec3 spotLightCoord;
	bool inSpotLightMap;
	#if defined( USE_SHADOWMAP ) && NUM_SPOT_LIGHT_SHADOWS > 0
	SpotLightShadow spotLightShadow;
	#endif
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_SPOT_LIGHTS; i ++ ) {
		spotLight = spotLights[ i ];
		getSpotLightInfo( spotLight, geometryPosition, directLight );
		#if ( UNROLLED_LOOP_INDEX < NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS )
		#define SPOT_LIGHT_MAP_INDEX UNROLLED_LOOP_INDEX
		#elif ( UNROLLED_LOOP_INDEX < NUM_SPOT_LIGHT_SHADOWS )
		#define SPOT_LIGHT_MAP_INDEX NUM_SPOT_LIGHT_MAPS
		#else
		#define SPOT_LIGHT_MAP_INDEX ( UNROLLED_LOOP_INDEX - NUM_SPOT_LIGHT_SHADOWS + NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS )
		#endif
		#if ( SPOT_LIGHT_MAP_INDEX < NUM_SPOT_LIGHT_MAPS )
			spotLightCoord = vSpotLightCoord[ i ].xyz / vSpotLightCoord[ i ].w;
			inSpotLightMap = all( lessThan( abs( spotLightCoord * 2. - 1. ), vec3( 1.0 ) ) );
			spotColor = texture2D( spotLightMap[ SPOT_LIGHT_MAP_INDEX ], spotLightCoord.xy );
			directLight.color = inSpotLightMap ? directLight.color * spotColor.rgb : directLight.color;
		#endif
		#undef SPOT_LIGHT_MAP_INDEX
		#if defined( USE_SHADOWMAP ) && ( UNROLLED_LOOP_INDEX < NUM_SPOT_LIGHT_SHADOWS )
		spotLightShadow = spotLightShadows[ i ];
		directLight.color *= ( directLight.visible && receiveShadow ) ? getShadow( spotShadowMap[ i ], spotLightShadow.shadowMapSize, spotLightShadow.shadowIntensity, spotLightShadow.shadowBias, spotLightShadow.shadowRadius, vSpotLightCoord[ i ] ) : 1.0;
		#endif
		RE_Direct( directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
	}
	#pragma unroll_loop_end
#endif
#if ( NUM_SUN_LIGHTS > 0 ) && defined( RE_Direct )
	SunLight sunLight;
	#if defined( USE_SHADOWMAP ) && NUM_SUN_LIGHT_SHADOWS > 0
	SunLightShadow sunLightShadow;
	#endif
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_SUN_LIGHTS; i ++ ) {
		sunLight = sunLights[ i ];
		getSunLightInfo( sunLight, directLight );
		#if defined( USE_SHADOWMAP ) && ( UNROLLED_LOOP_INDEX < NUM_SUN_LIGHT_SHADOWS )
		sunLightShadow = sunLightShadows[ i ];
		directLight.color *= ( directLight.visible && receiveShadow ) ? getSunShadow( sunShadowMap[ i ], sunLightShadow, UNROLLED_LOOP_INDEX ) : 1.0;
		#endif
		RE_Direct( directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
	}
	#pragma unroll_loop_end
#endif
#if ( NUM_DIR_LIGHTS > 0 ) && defined( RE_Direct )
	DirectionalLight directionalLight;
	#if defined( USE_SHADOWMAP ) && NUM_DIR_LIGHT_SHADOWS > 0
	DirectionalLightShadow directionalLightShadow;
	#endif
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_DIR_LIGHTS; i ++ ) {
		directionalLight = directionalLights[ i ];
		getDirectionalLightInfo( directionalLight, directLight );
		#if defined( USE_SHADOWMAP ) && ( UNROLLED_LOOP_INDEX < NUM_DIR_LIGHT_SHADOWS )
		directionalLightShadow = directionalLightShadows[ i ];
		directLight.color *= ( directLight.visible && receiveShadow ) ? getShadow( directionalShadowMap[ i ], directionalLightShadow.shadowMapSize, directionalLightShadow.shadowIntensity, directionalLightShadow.shadowBias, directionalLightShadow.shadowRadius, vDirectionalShadowCoord[ i ] ) : 1.0;
		#endif
		RE_Direct( directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
	}
	#pragma unroll_loop_end
#endif
#if ( NUM_RECT_AREA_LIGHTS > 0 ) && defined( RE_Direct_RectArea )
	RectAreaLight rectAreaLight;
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_RECT_AREA_LIGHTS; i ++ ) {
		rectAreaLight = rectAreaLights[ i ];
		RE_Direct_RectArea( rectAreaLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
	}
	#pragma unroll_loop_end
#endif
#if defined( RE_IndirectDiffuse )
	vec3 irradiance = getAmbientLightIrradiance( ambientLightColor );
	#if ( NUM_HEMI_LIGHTS > 0 )
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_HEMI_LIGHTS; i ++ ) {
			irradiance += getHemisphereLightIrradiance( hemisphereLights[ i ], geometryNormal );
		}
		#pragma unroll_loop_end
	#endif
	#if NUM_LIGHT_PROBE_GRIDS > 0
		vec3 probeWorldPos = ( ( vec4( geometryPosition, 1.0 ) - viewMatrix[ 3 ] ) * viewMatrix ).xyz;
		vec3 probeWorldNormal = transformNormalByInverseViewMatrix( geometryNormal, viewMatrix );
		int probeGrid = - 1;
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_LIGHT_PROBE_GRIDS; i ++ ) {
			if ( isInsideLightProbeGrid( probeWorldPos, probeWorldNormal, probesMin[ i ], probesMax[ i ], probesResolution[ i ] ) ) probeGrid = UNROLLED_LOOP_INDEX;
		}
		#pragma unroll_loop_end
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_LIGHT_PROBE_GRIDS; i ++ ) {
			if ( probeGrid == UNROLLED_LOOP_INDEX ) irradiance += getLightProbeGridIrradiance( probesSH[ i ], probesMin[ i ], probesMax[ i ], probesResolution[ i ], probeWorldPos, probeWorldNormal ) * probesIntensity[ i ];
		}
		#pragma unroll_loop_end
	#endif
#endif
#if defined( RE_IndirectSpecular )
	#ifdef USE_ANISOTROPY
		vec3 radianceNormal = getAnisotropyBentNormal( geometryViewDir, geometryNormal, material.roughness, material.anisotropyB, material.anisotropy );
	#else
		vec3 radianceNormal = geometryNormal;
	#endif
	vec3 radiance = getIndirectLightRadiance( reflect( - geometryViewDir, radianceNormal ), radianceNormal, material.roughness );
	#ifdef USE_RETROREFLECTION
		radiance = mix( radiance, getIndirectLightRadiance( geometryViewDir, radianceNormal, material.roughness ), saturate( material.retroreflectivity ) );
	#endif
	vec3 clearcoatRadiance = vec3( 0.0 );
	#ifdef USE_CLEARCOAT
		clearcoatRadiance += getIndirectLightRadiance( reflect( - geometryViewDir, geometryClearcoatNormal ), geometryClearcoatNormal, material.clearcoatRoughness );
	#endif
#endif`,pL=`#if defined( RE_IndirectDiffuse )
	#ifdef USE_LIGHTMAP
		vec4 lightMapTexel = texture2D( lightMap, vLightMapUv );
		vec3 lightMapIrradiance = lightMapTexel.rgb * lightMapIntensity;
		irradiance += lightMapIrradiance;
	#endif
	#if defined( USE_ENVMAP ) && defined( ENVMAP_TYPE_PMREM )
		#if defined( STANDARD ) || defined( LAMBERT ) || defined( PHONG )
			irradiance += getIBLIrradiance( geometryNormal );
		#endif
	#endif
#endif
#if defined( USE_ENVMAP ) && defined( RE_IndirectSpecular )
	#ifdef USE_ANISOTROPY
		vec3 iblRadiance = getIBLAnisotropyRadiance( geometryViewDir, geometryNormal, material.roughness, material.anisotropyB, material.anisotropy );
	#else
		vec3 iblRadiance = getIBLRadiance( geometryViewDir, geometryNormal, material.roughness );
	#endif
	#ifdef USE_RETROREFLECTION
		#ifdef USE_ANISOTROPY
			vec3 retroIBLRadiance = getIBLAnisotropyRetroRadiance( geometryViewDir, geometryNormal, material.roughness, material.anisotropyB, material.anisotropy );
		#else
			vec3 retroIBLRadiance = getIBLRetroRadiance( geometryViewDir, geometryNormal, material.roughness );
		#endif
		iblRadiance = mix( iblRadiance, retroIBLRadiance, saturate( material.retroreflectivity ) );
	#endif
	radiance += iblRadiance;
	#ifdef USE_CLEARCOAT
		clearcoatRadiance += getIBLRadiance( geometryViewDir, geometryClearcoatNormal, material.clearcoatRoughness );
	#endif
#endif`,mL=`#if defined( RE_IndirectDiffuse )
	RE_IndirectDiffuse( irradiance, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
#endif
#if defined( RE_IndirectSpecular )
	RE_IndirectSpecular( radiance, clearcoatRadiance, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight );
#endif`,gL=`#if NUM_LIGHT_PROBE_GRIDS > 0
uniform highp sampler3D probesSH[ NUM_LIGHT_PROBE_GRIDS ];
uniform vec3 probesMin[ NUM_LIGHT_PROBE_GRIDS ];
uniform vec3 probesMax[ NUM_LIGHT_PROBE_GRIDS ];
uniform vec3 probesResolution[ NUM_LIGHT_PROBE_GRIDS ];
uniform float probesIntensity[ NUM_LIGHT_PROBE_GRIDS ];
bool isInsideLightProbeGrid( vec3 worldPos, vec3 worldNormal, vec3 probesMin, vec3 probesMax, vec3 probesResolution ) {
	vec3 spacing = ( probesMax - probesMin ) / probesResolution;
	vec3 samplePos = worldPos + worldNormal * spacing * 0.5 * step( 1.5, probesResolution );
	vec3 margin = spacing * 0.01;
	return all( greaterThanEqual( samplePos, probesMin - margin ) ) && all( lessThanEqual( samplePos, probesMax + margin ) );
}
vec3 getLightProbeGridIrradiance( highp sampler3D probesSH, vec3 probesMin, vec3 probesMax, vec3 probesResolution, vec3 worldPos, vec3 worldNormal ) {
	vec3 res = probesResolution;
	vec3 gridRange = probesMax - probesMin;
	vec3 probeSpacing = gridRange / res;
	vec3 samplePos = worldPos + worldNormal * probeSpacing * 0.5;
	vec3 uvw = clamp( ( samplePos - probesMin ) / gridRange, 0.5 / res, 1.0 - 0.5 / res );
	float nz          = res.z;
	float paddedSlices = nz + 2.0;
	float atlasDepth  = 7.0 * paddedSlices;
	float uvZBase     = uvw.z * nz + 1.0;
	vec4 s0 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase                       ) / atlasDepth ), 0.0 );
	vec4 s1 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase +       paddedSlices   ) / atlasDepth ), 0.0 );
	vec4 s2 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase + 2.0 * paddedSlices   ) / atlasDepth ), 0.0 );
	vec4 s3 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase + 3.0 * paddedSlices   ) / atlasDepth ), 0.0 );
	vec4 s4 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase + 4.0 * paddedSlices   ) / atlasDepth ), 0.0 );
	vec4 s5 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase + 5.0 * paddedSlices   ) / atlasDepth ), 0.0 );
	vec4 s6 = textureLod( probesSH, vec3( uvw.xy, ( uvZBase + 6.0 * paddedSlices   ) / atlasDepth ), 0.0 );
	vec3 c0 = s0.xyz;
	vec3 c1 = vec3( s0.w, s1.xy );
	vec3 c2 = vec3( s1.zw, s2.x );
	vec3 c3 = s2.yzw;
	vec3 c4 = s3.xyz;
	vec3 c5 = vec3( s3.w, s4.xy );
	vec3 c6 = vec3( s4.zw, s5.x );
	vec3 c7 = s5.yzw;
	vec3 c8 = s6.xyz;
	float x = worldNormal.x, y = worldNormal.y, z = worldNormal.z;
	vec3 result = c0 * 0.886227;
	result += c1 * 2.0 * 0.511664 * y;
	result += c2 * 2.0 * 0.511664 * z;
	result += c3 * 2.0 * 0.511664 * x;
	result += c4 * 2.0 * 0.429043 * x * y;
	result += c5 * 2.0 * 0.429043 * y * z;
	result += c6 * ( 0.743125 * z * z - 0.247708 );
	result += c7 * 2.0 * 0.429043 * x * z;
	result += c8 * 0.429043 * ( x * x - y * y );
	return max( result, vec3( 0.0 ) );
}
#endif`,xL=`#if defined( USE_LOGARITHMIC_DEPTH_BUFFER )
	gl_FragDepth = vIsPerspective == 0.0 ? gl_FragCoord.z : log2( vFragDepth ) * logDepthBufFC * 0.5;
#endif`,_L=`#if defined( USE_LOGARITHMIC_DEPTH_BUFFER )
	uniform float logDepthBufFC;
	varying float vFragDepth;
	varying float vIsPerspective;
#endif`,SL=`#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
	varying float vFragDepth;
	varying float vIsPerspective;
#endif`,yL=`#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
	vFragDepth = 1.0 + gl_Position.w;
	vIsPerspective = float( isPerspectiveMatrix( projectionMatrix ) );
#endif`,vL=`#ifdef USE_MAP
	vec4 sampledDiffuseColor = texture2D( map, vMapUv );
	#ifdef DECODE_VIDEO_TEXTURE
		sampledDiffuseColor = sRGBTransferEOTF( sampledDiffuseColor );
	#endif
	diffuseColor *= sampledDiffuseColor;
#endif`,ML=`#ifdef USE_MAP
	uniform sampler2D map;
#endif`,bL=`#if defined( USE_MAP ) || defined( USE_ALPHAMAP )
	#if defined( USE_POINTS_UV )
		vec2 uv = vUv;
	#else
		vec2 uv = ( uvTransform * vec3( gl_PointCoord.x, 1.0 - gl_PointCoord.y, 1 ) ).xy;
	#endif
#endif
#ifdef USE_MAP
	diffuseColor *= texture2D( map, uv );
#endif
#ifdef USE_ALPHAMAP
	diffuseColor.a *= texture2D( alphaMap, uv ).g;
#endif`,LL=`#if defined( USE_POINTS_UV )
	varying vec2 vUv;
#else
	#if defined( USE_MAP ) || defined( USE_ALPHAMAP )
		uniform mat3 uvTransform;
	#endif
#endif
#ifdef USE_MAP
	uniform sampler2D map;
#endif
#ifdef USE_ALPHAMAP
	uniform sampler2D alphaMap;
#endif`,AL=`float metalnessFactor = metalness;
#ifdef USE_METALNESSMAP
	vec4 texelMetalness = texture2D( metalnessMap, vMetalnessMapUv );
	metalnessFactor *= texelMetalness.b;
#endif`,IL=`#ifdef USE_METALNESSMAP
	uniform sampler2D metalnessMap;
#endif`,wL=`#ifdef USE_INSTANCING_MORPH
	float morphTargetInfluences[ MORPHTARGETS_COUNT ];
	float morphTargetBaseInfluence = texelFetch( morphTexture, ivec2( 0, gl_InstanceID ), 0 ).r;
	for ( int i = 0; i < MORPHTARGETS_COUNT; i ++ ) {
		morphTargetInfluences[i] =  texelFetch( morphTexture, ivec2( i + 1, gl_InstanceID ), 0 ).r;
	}
#endif`,TL=`#if defined( USE_MORPHCOLORS )
	#if defined( USE_COLOR_ALPHA )
		vColor *= morphTargetBaseInfluence;
	#elif defined( USE_COLOR )
		vColor.rgb *= morphTargetBaseInfluence;
	#endif
	for ( int i = 0; i < MORPHTARGETS_COUNT; i ++ ) {
		#if defined( USE_COLOR_ALPHA )
			if ( morphTargetInfluences[ i ] != 0.0 ) vColor += getMorph( gl_VertexID, i, 2 ) * morphTargetInfluences[ i ];
		#elif defined( USE_COLOR )
			if ( morphTargetInfluences[ i ] != 0.0 ) vColor.rgb += getMorph( gl_VertexID, i, 2 ).rgb * morphTargetInfluences[ i ];
		#endif
	}
#endif`,CL=`#ifdef USE_MORPHNORMALS
	objectNormal *= morphTargetBaseInfluence;
	for ( int i = 0; i < MORPHTARGETS_COUNT; i ++ ) {
		if ( morphTargetInfluences[ i ] != 0.0 ) objectNormal += getMorph( gl_VertexID, i, 1 ).xyz * morphTargetInfluences[ i ];
	}
#endif`,EL=`#ifdef USE_MORPHTARGETS
	#ifndef USE_INSTANCING_MORPH
		uniform float morphTargetBaseInfluence;
		uniform float morphTargetInfluences[ MORPHTARGETS_COUNT ];
	#endif
	uniform sampler2DArray morphTargetsTexture;
	uniform ivec2 morphTargetsTextureSize;
	vec4 getMorph( const in int vertexIndex, const in int morphTargetIndex, const in int offset ) {
		int texelIndex = vertexIndex * MORPHTARGETS_TEXTURE_STRIDE + offset;
		int y = texelIndex / morphTargetsTextureSize.x;
		int x = texelIndex - y * morphTargetsTextureSize.x;
		ivec3 morphUV = ivec3( x, y, morphTargetIndex );
		return texelFetch( morphTargetsTexture, morphUV, 0 );
	}
#endif`,RL=`#ifdef USE_MORPHTARGETS
	transformed *= morphTargetBaseInfluence;
	for ( int i = 0; i < MORPHTARGETS_COUNT; i ++ ) {
		if ( morphTargetInfluences[ i ] != 0.0 ) transformed += getMorph( gl_VertexID, i, 0 ).xyz * morphTargetInfluences[ i ];
	}
#endif`,PL=`float faceDirection = gl_FrontFacing ? 1.0 : - 1.0;
#ifdef FLAT_SHADED
	vec3 fdx = dFdx( vViewPosition );
	vec3 fdy = dFdy( vViewPosition );
	vec3 normal = normalize( cross( fdx, fdy ) );
#else
	vec3 normal = normalize( vNormal );
	#ifdef DOUBLE_SIDED
		normal *= faceDirection;
	#endif
#endif
#if defined( USE_NORMALMAP_TANGENTSPACE ) || defined( USE_CLEARCOAT_NORMALMAP ) || defined( USE_ANISOTROPY )
	#ifdef USE_TANGENT
		mat3 tbn = mat3( normalize( vTangent ), normalize( vBitangent ), normal );
	#else
		mat3 tbn = getTangentFrame( - vViewPosition, normal,
		#if defined( USE_NORMALMAP )
			vNormalMapUv
		#elif defined( USE_CLEARCOAT_NORMALMAP )
			vClearcoatNormalMapUv
		#else
			vUv
		#endif
		);
	#endif
	#ifdef DOUBLE_SIDED
		tbn[0] *= faceDirection;
		tbn[1] *= faceDirection;
	#endif
#endif
#ifdef USE_CLEARCOAT_NORMALMAP
	#ifdef USE_TANGENT
		mat3 tbn2 = mat3( normalize( vTangent ), normalize( vBitangent ), normal );
	#else
		mat3 tbn2 = getTangentFrame( - vViewPosition, normal, vClearcoatNormalMapUv );
	#endif
	#ifdef DOUBLE_SIDED
		tbn2[0] *= faceDirection;
		tbn2[1] *= faceDirection;
	#endif
#endif
vec3 nonPerturbedNormal = normal;`,DL=`#ifdef USE_NORMALMAP_OBJECTSPACE
	normal = texture2D( normalMap, vNormalMapUv ).xyz * 2.0 - 1.0;
	#ifdef FLIP_SIDED
		normal = - normal;
	#endif
	#ifdef DOUBLE_SIDED
		normal = normal * faceDirection;
	#endif
	normal = normalize( normalMatrix * normal );
#elif defined( USE_NORMALMAP_TANGENTSPACE )
	vec3 mapN = texture2D( normalMap, vNormalMapUv ).xyz * 2.0 - 1.0;
	#if defined( USE_PACKED_NORMALMAP )
		mapN = vec3( mapN.xy, sqrt( saturate( 1.0 - dot( mapN.xy, mapN.xy ) ) ) );
	#endif
	mapN.xy *= normalScale;
	normal = normalize( tbn * mapN );
#elif defined( USE_BUMPMAP )
	normal = perturbNormalArb( - vViewPosition, normal, dHdxy_fwd(), faceDirection );
#endif`,FL=`#ifndef FLAT_SHADED
	varying vec3 vNormal;
	#ifdef USE_TANGENT
		varying vec3 vTangent;
		varying vec3 vBitangent;
	#endif
#endif`,OL=`#ifndef FLAT_SHADED
	varying vec3 vNormal;
	#ifdef USE_TANGENT
		varying vec3 vTangent;
		varying vec3 vBitangent;
	#endif
#endif`,NL=`#ifndef FLAT_SHADED
	vNormal = normalize( transformedNormal );
	#ifdef USE_TANGENT
		vTangent = normalize( transformedTangent );
		vBitangent = normalize( cross( vNormal, vTangent ) * tangent.w );
		#ifdef FLIP_SIDED
			vBitangent = - vBitangent;
		#endif
	#endif
#endif`,UL=`#ifdef USE_NORMALMAP
	uniform sampler2D normalMap;
	uniform vec2 normalScale;
#endif
#ifdef USE_NORMALMAP_OBJECTSPACE
	uniform mat3 normalMatrix;
#endif
#if ! defined ( USE_TANGENT ) && ( defined ( USE_NORMALMAP_TANGENTSPACE ) || defined ( USE_CLEARCOAT_NORMALMAP ) || defined( USE_ANISOTROPY ) )
	mat3 getTangentFrame( vec3 eye_pos, vec3 surf_norm, vec2 uv ) {
		vec3 q0 = dFdx( eye_pos.xyz );
		vec3 q1 = dFdy( eye_pos.xyz );
		vec2 st0 = dFdx( uv.st );
		vec2 st1 = dFdy( uv.st );
		vec3 N = surf_norm;
		vec3 q1perp = cross( q1, N );
		vec3 q0perp = cross( N, q0 );
		vec3 T = q1perp * st0.x + q0perp * st1.x;
		vec3 B = q1perp * st0.y + q0perp * st1.y;
		float det = max( dot( T, T ), dot( B, B ) );
		float scale = ( det == 0.0 ) ? 0.0 : inversesqrt( det );
		return mat3( T * scale, B * scale, N );
	}
#endif`,BL=`#ifdef USE_CLEARCOAT
	vec3 clearcoatNormal = nonPerturbedNormal;
#endif`,kL=`#ifdef USE_CLEARCOAT_NORMALMAP
	vec3 clearcoatMapN = texture2D( clearcoatNormalMap, vClearcoatNormalMapUv ).xyz * 2.0 - 1.0;
	clearcoatMapN.xy *= clearcoatNormalScale;
	clearcoatNormal = normalize( tbn2 * clearcoatMapN );
#endif`,HL=`#ifdef USE_CLEARCOATMAP
	uniform sampler2D clearcoatMap;
#endif
#ifdef USE_CLEARCOAT_NORMALMAP
	uniform sampler2D clearcoatNormalMap;
	uniform vec2 clearcoatNormalScale;
#endif
#ifdef USE_CLEARCOAT_ROUGHNESSMAP
	uniform sampler2D clearcoatRoughnessMap;
#endif`,zL=`#ifdef USE_IRIDESCENCEMAP
	uniform sampler2D iridescenceMap;
#endif
#ifdef USE_IRIDESCENCE_THICKNESSMAP
	uniform sampler2D iridescenceThicknessMap;
#endif`,GL=`#ifdef OPAQUE
diffuseColor.a = 1.0;
#endif
#ifdef USE_TRANSMISSION
diffuseColor.a *= material.transmissionAlpha;
#endif
gl_FragColor = vec4( outgoingLight, diffuseColor.a );`,VL=`vec3 packNormalToRGB( const in vec3 normal ) {
	return normalize( normal ) * 0.5 + 0.5;
}
vec3 unpackRGBToNormal( const in vec3 rgb ) {
	return 2.0 * rgb.xyz - 1.0;
}
const float PackUpscale = 256. / 255.;const float UnpackDownscale = 255. / 256.;const float ShiftRight8 = 1. / 256.;
const float Inv255 = 1. / 255.;
const vec4 PackFactors = vec4( 1.0, 256.0, 256.0 * 256.0, 256.0 * 256.0 * 256.0 );
const vec2 UnpackFactors2 = vec2( UnpackDownscale, 1.0 / PackFactors.g );
const vec3 UnpackFactors3 = vec3( UnpackDownscale / PackFactors.rg, 1.0 / PackFactors.b );
const vec4 UnpackFactors4 = vec4( UnpackDownscale / PackFactors.rgb, 1.0 / PackFactors.a );
vec4 packDepthToRGBA( const in float v ) {
	if( v <= 0.0 )
		return vec4( 0., 0., 0., 0. );
	if( v >= 1.0 )
		return vec4( 1., 1., 1., 1. );
	float vuf;
	float af = modf( v * PackFactors.a, vuf );
	float bf = modf( vuf * ShiftRight8, vuf );
	float gf = modf( vuf * ShiftRight8, vuf );
	return vec4( vuf * Inv255, gf * PackUpscale, bf * PackUpscale, af );
}
vec3 packDepthToRGB( const in float v ) {
	if( v <= 0.0 )
		return vec3( 0., 0., 0. );
	if( v >= 1.0 )
		return vec3( 1., 1., 1. );
	float vuf;
	float bf = modf( v * PackFactors.b, vuf );
	float gf = modf( vuf * ShiftRight8, vuf );
	return vec3( vuf * Inv255, gf * PackUpscale, bf );
}
vec2 packDepthToRG( const in float v ) {
	if( v <= 0.0 )
		return vec2( 0., 0. );
	if( v >= 1.0 )
		return vec2( 1., 1. );
	float vuf;
	float gf = modf( v * 256., vuf );
	return vec2( vuf * Inv255, gf );
}
float unpackRGBAToDepth( const in vec4 v ) {
	return dot( v, UnpackFactors4 );
}
float unpackRGBToDepth( const in vec3 v ) {
	return dot( v, UnpackFactors3 );
}
float unpackRGToDepth( const in vec2 v ) {
	return v.r * UnpackFactors2.r + v.g * UnpackFactors2.g;
}
vec4 pack2HalfToRGBA( const in vec2 v ) {
	vec4 r = vec4( v.x, fract( v.x * 255.0 ), v.y, fract( v.y * 255.0 ) );
	return vec4( r.x - r.y / 255.0, r.y, r.z - r.w / 255.0, r.w );
}
vec2 unpackRGBATo2Half( const in vec4 v ) {
	return vec2( v.x + ( v.y / 255.0 ), v.z + ( v.w / 255.0 ) );
}
float viewZToOrthographicDepth( const in float viewZ, const in float near, const in float far ) {
	return ( viewZ + near ) / ( near - far );
}
float orthographicDepthToViewZ( const in float depth, const in float near, const in float far ) {
	#ifdef USE_REVERSED_DEPTH_BUFFER
	
		return depth * ( far - near ) - far;
	#else
		return depth * ( near - far ) - near;
	#endif
}
float viewZToPerspectiveDepth( const in float viewZ, const in float near, const in float far ) {
	return ( ( near + viewZ ) * far ) / ( ( far - near ) * viewZ );
}
float perspectiveDepthToViewZ( const in float depth, const in float near, const in float far ) {
	
	#ifdef USE_REVERSED_DEPTH_BUFFER
		return ( near * far ) / ( ( near - far ) * depth - near );
	#else
		return ( near * far ) / ( ( far - near ) * depth - far );
	#endif
}`,WL=`#ifdef PREMULTIPLIED_ALPHA
	gl_FragColor.rgb *= gl_FragColor.a;
#endif`,qL=`vec4 mvPosition = vec4( transformed, 1.0 );
#ifdef USE_BATCHING
	mvPosition = batchingMatrix * mvPosition;
#endif
#ifdef USE_INSTANCING
	mvPosition = instanceMatrix * mvPosition;
#endif
mvPosition = modelViewMatrix * mvPosition;
gl_Position = projectionMatrix * mvPosition;`,XL=`#ifdef DITHERING
	gl_FragColor.rgb = dithering( gl_FragColor.rgb );
#endif`,YL=`#ifdef DITHERING
	vec3 dithering( vec3 color ) {
		float grid_position = rand( gl_FragCoord.xy );
		vec3 dither_shift_RGB = vec3( 0.25 / 255.0, -0.25 / 255.0, 0.25 / 255.0 );
		dither_shift_RGB = mix( 2.0 * dither_shift_RGB, -2.0 * dither_shift_RGB, grid_position );
		return color + dither_shift_RGB;
	}
#endif`,KL=`float roughnessFactor = roughness;
#ifdef USE_ROUGHNESSMAP
	vec4 texelRoughness = texture2D( roughnessMap, vRoughnessMapUv );
	roughnessFactor *= texelRoughness.g;
#endif`,ZL=`#ifdef USE_ROUGHNESSMAP
	uniform sampler2D roughnessMap;
#endif`,JL=`#if NUM_SPOT_LIGHT_COORDS > 0
	varying vec4 vSpotLightCoord[ NUM_SPOT_LIGHT_COORDS ];
#endif
#if NUM_SPOT_LIGHT_MAPS > 0
	uniform sampler2D spotLightMap[ NUM_SPOT_LIGHT_MAPS ];
#endif
#ifdef USE_SHADOWMAP
	#if NUM_SUN_LIGHT_SHADOWS > 0
		#define SUN_LIGHT_CASCADES 2
		#if defined( SHADOWMAP_TYPE_PCF )
			uniform sampler2DShadow sunShadowMap[ NUM_SUN_LIGHT_SHADOWS ];
		#else
			uniform sampler2D sunShadowMap[ NUM_SUN_LIGHT_SHADOWS ];
		#endif
		uniform mat4 sunShadowMatrix[ NUM_SUN_LIGHT_SHADOWS * SUN_LIGHT_CASCADES ];
		uniform vec4 sunShadowCascade[ NUM_SUN_LIGHT_SHADOWS * SUN_LIGHT_CASCADES ];
		varying vec4 vSunShadowWorldPosition;
		varying vec3 vSunShadowWorldNormal;
		struct SunLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
		};
		uniform SunLightShadow sunLightShadows[ NUM_SUN_LIGHT_SHADOWS ];
	#endif
	#if NUM_DIR_LIGHT_SHADOWS > 0
		#if defined( SHADOWMAP_TYPE_PCF )
			uniform sampler2DShadow directionalShadowMap[ NUM_DIR_LIGHT_SHADOWS ];
		#else
			uniform sampler2D directionalShadowMap[ NUM_DIR_LIGHT_SHADOWS ];
		#endif
		varying vec4 vDirectionalShadowCoord[ NUM_DIR_LIGHT_SHADOWS ];
		struct DirectionalLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
		};
		uniform DirectionalLightShadow directionalLightShadows[ NUM_DIR_LIGHT_SHADOWS ];
	#endif
	#if NUM_SPOT_LIGHT_SHADOWS > 0
		#if defined( SHADOWMAP_TYPE_PCF )
			uniform sampler2DShadow spotShadowMap[ NUM_SPOT_LIGHT_SHADOWS ];
		#else
			uniform sampler2D spotShadowMap[ NUM_SPOT_LIGHT_SHADOWS ];
		#endif
		struct SpotLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
		};
		uniform SpotLightShadow spotLightShadows[ NUM_SPOT_LIGHT_SHADOWS ];
	#endif
	#if NUM_POINT_LIGHT_SHADOWS > 0
		#if defined( SHADOWMAP_TYPE_PCF )
			uniform samplerCubeShadow pointShadowMap[ NUM_POINT_LIGHT_SHADOWS ];
		#elif defined( SHADOWMAP_TYPE_BASIC )
			uniform samplerCube pointShadowMap[ NUM_POINT_LIGHT_SHADOWS ];
		#endif
		varying vec4 vPointShadowCoord[ NUM_POINT_LIGHT_SHADOWS ];
		struct PointLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
			float shadowCameraNear;
			float shadowCameraFar;
		};
		uniform PointLightShadow pointLightShadows[ NUM_POINT_LIGHT_SHADOWS ];
	#endif
	#if defined( SHADOWMAP_TYPE_PCF )
		float interleavedGradientNoise( vec2 position ) {
			return fract( 52.9829189 * fract( dot( position, vec2( 0.06711056, 0.00583715 ) ) ) );
		}
		vec2 vogelDiskSample( int sampleIndex, int samplesCount, float phi ) {
			const float goldenAngle = 2.399963229728653;
			float r = sqrt( ( float( sampleIndex ) + 0.5 ) / float( samplesCount ) );
			float theta = float( sampleIndex ) * goldenAngle + phi;
			return vec2( cos( theta ), sin( theta ) ) * r;
		}
	#endif
	#if defined( SHADOWMAP_TYPE_PCF )
		float getShadow( sampler2DShadow shadowMap, vec2 shadowMapSize, float shadowIntensity, float shadowBias, float shadowRadius, vec4 shadowCoord ) {
			float shadow = 1.0;
			shadowCoord.xyz /= shadowCoord.w;
			#ifdef USE_REVERSED_DEPTH_BUFFER
				shadowCoord.z -= shadowBias;
			#else
				shadowCoord.z += shadowBias;
			#endif
			bool inFrustum = shadowCoord.x >= 0.0 && shadowCoord.x <= 1.0 && shadowCoord.y >= 0.0 && shadowCoord.y <= 1.0;
			bool frustumTest = inFrustum && shadowCoord.z <= 1.0;
			if ( frustumTest ) {
				vec2 texelSize = vec2( 1.0 ) / shadowMapSize;
				vec2 radius = shadowRadius * texelSize;
				float phi = interleavedGradientNoise( gl_FragCoord.xy ) * PI2;
				shadow = (
					texture( shadowMap, vec3( shadowCoord.xy + vogelDiskSample( 0, 5, phi ) * radius, shadowCoord.z ) ) +
					texture( shadowMap, vec3( shadowCoord.xy + vogelDiskSample( 1, 5, phi ) * radius, shadowCoord.z ) ) +
					texture( shadowMap, vec3( shadowCoord.xy + vogelDiskSample( 2, 5, phi ) * radius, shadowCoord.z ) ) +
					texture( shadowMap, vec3( shadowCoord.xy + vogelDiskSample( 3, 5, phi ) * radius, shadowCoord.z ) ) +
					texture( shadowMap, vec3( shadowCoord.xy + vogelDiskSample( 4, 5, phi ) * radius, shadowCoord.z ) )
				) * 0.2;
			}
			return mix( 1.0, shadow, shadowIntensity );
		}
	#elif defined( SHADOWMAP_TYPE_VSM )
		float getShadow( sampler2D shadowMap, vec2 shadowMapSize, float shadowIntensity, float shadowBias, float shadowRadius, vec4 shadowCoord ) {
			float shadow = 1.0;
			shadowCoord.xyz /= shadowCoord.w;
			#ifdef USE_REVERSED_DEPTH_BUFFER
				shadowCoord.z -= shadowBias;
			#else
				shadowCoord.z += shadowBias;
			#endif
			bool inFrustum = shadowCoord.x >= 0.0 && shadowCoord.x <= 1.0 && shadowCoord.y >= 0.0 && shadowCoord.y <= 1.0;
			bool frustumTest = inFrustum && shadowCoord.z <= 1.0;
			if ( frustumTest ) {
				vec2 distribution = textureLod( shadowMap, shadowCoord.xy, 0.0 ).rg;
				float mean = distribution.x;
				float variance = distribution.y * distribution.y;
				#ifdef USE_REVERSED_DEPTH_BUFFER
					float hard_shadow = step( mean, shadowCoord.z );
				#else
					float hard_shadow = step( shadowCoord.z, mean );
				#endif
				
				if ( hard_shadow == 1.0 ) {
					shadow = 1.0;
				} else {
					variance = max( variance, 0.0000001 );
					float d = shadowCoord.z - mean;
					float p_max = variance / ( variance + d * d );
					p_max = clamp( ( p_max - 0.3 ) / 0.65, 0.0, 1.0 );
					shadow = max( hard_shadow, p_max );
				}
			}
			return mix( 1.0, shadow, shadowIntensity );
		}
	#else
		float getShadow( sampler2D shadowMap, vec2 shadowMapSize, float shadowIntensity, float shadowBias, float shadowRadius, vec4 shadowCoord ) {
			float shadow = 1.0;
			shadowCoord.xyz /= shadowCoord.w;
			#ifdef USE_REVERSED_DEPTH_BUFFER
				shadowCoord.z -= shadowBias;
			#else
				shadowCoord.z += shadowBias;
			#endif
			bool inFrustum = shadowCoord.x >= 0.0 && shadowCoord.x <= 1.0 && shadowCoord.y >= 0.0 && shadowCoord.y <= 1.0;
			bool frustumTest = inFrustum && shadowCoord.z <= 1.0;
			if ( frustumTest ) {
				float depth = textureLod( shadowMap, shadowCoord.xy, 0.0 ).r;
				#ifdef USE_REVERSED_DEPTH_BUFFER
					shadow = step( depth, shadowCoord.z );
				#else
					shadow = step( shadowCoord.z, depth );
				#endif
			}
			return mix( 1.0, shadow, shadowIntensity );
		}
	#endif
	#if NUM_SUN_LIGHT_SHADOWS > 0
		float getSunShadow(
			#if defined( SHADOWMAP_TYPE_PCF )
				sampler2DShadow shadowMap,
			#else
				sampler2D shadowMap,
			#endif
			SunLightShadow sunLightShadow,
			int shadowIndex
		) {
			vec4 shadowWorldPosition = vec4( vSunShadowWorldPosition.xyz + vSunShadowWorldNormal * sunLightShadow.shadowNormalBias, 1.0 );
			float viewDepth = vSunShadowWorldPosition.w;
			int cascadeOffset = shadowIndex * SUN_LIGHT_CASCADES;
			float shadow = 1.0;
			for ( int i = SUN_LIGHT_CASCADES - 1; i >= 0; i -- ) {
				vec4 cascade = sunShadowCascade[ cascadeOffset + i ];
				if ( viewDepth >= cascade.x && viewDepth < cascade.y ) {
					float cascadeShadow = getShadow(
						shadowMap,
						sunLightShadow.shadowMapSize,
						sunLightShadow.shadowIntensity,
						sunLightShadow.shadowBias,
						sunLightShadow.shadowRadius,
						sunShadowMatrix[ cascadeOffset + i ] * shadowWorldPosition
					);
					shadow = mix( cascadeShadow, shadow, smoothstep( cascade.z, cascade.y, viewDepth ) );
				}
			}
			return shadow;
		}
	#endif
	#if NUM_POINT_LIGHT_SHADOWS > 0
	#if defined( SHADOWMAP_TYPE_PCF )
	float getPointShadow( samplerCubeShadow shadowMap, vec2 shadowMapSize, float shadowIntensity, float shadowBias, float shadowRadius, vec4 shadowCoord, float shadowCameraNear, float shadowCameraFar ) {
		float shadow = 1.0;
		vec3 lightToPosition = shadowCoord.xyz;
		vec3 bd3D = normalize( lightToPosition );
		vec3 absVec = abs( lightToPosition );
		float viewSpaceZ = max( max( absVec.x, absVec.y ), absVec.z );
		if ( viewSpaceZ - shadowCameraFar <= 0.0 && viewSpaceZ - shadowCameraNear >= 0.0 ) {
			float lightDistance = length( lightToPosition );
			float depthRange = shadowCameraFar - shadowCameraNear;
			#ifdef USE_REVERSED_DEPTH_BUFFER
				float depthA = - shadowCameraNear / depthRange - shadowBias;
				float depthB = shadowCameraNear * shadowCameraFar / ( depthRange * lightDistance );
			#else
				float depthA = shadowCameraFar / depthRange + shadowBias;
				float depthB = - shadowCameraNear * shadowCameraFar / ( depthRange * lightDistance );
			#endif
			float texelSize = shadowRadius / shadowMapSize.x;
			vec3 absDir = abs( bd3D );
			vec3 tangent = absDir.x > absDir.z ? vec3( 0.0, 1.0, 0.0 ) : vec3( 1.0, 0.0, 0.0 );
			tangent = normalize( cross( bd3D, tangent ) );
			vec3 bitangent = cross( bd3D, tangent );
			float phi = interleavedGradientNoise( gl_FragCoord.xy ) * PI2;
			shadow = 0.0;
			for ( int i = 0; i < 5; i ++ ) {
				vec2 offset = vogelDiskSample( i, 5, phi );
				vec3 direction = bd3D + ( tangent * offset.x + bitangent * offset.y ) * texelSize;
				vec3 absDirection = abs( direction );
				float dp = depthA + depthB / max( max( absDirection.x, absDirection.y ), absDirection.z );
				shadow += texture( shadowMap, vec4( direction, dp ) );
			}
			shadow *= 0.2;
		}
		return mix( 1.0, shadow, shadowIntensity );
	}
	#elif defined( SHADOWMAP_TYPE_BASIC )
	float getPointShadow( samplerCube shadowMap, vec2 shadowMapSize, float shadowIntensity, float shadowBias, float shadowRadius, vec4 shadowCoord, float shadowCameraNear, float shadowCameraFar ) {
		float shadow = 1.0;
		vec3 lightToPosition = shadowCoord.xyz;
		vec3 absVec = abs( lightToPosition );
		float viewSpaceZ = max( max( absVec.x, absVec.y ), absVec.z );
		if ( viewSpaceZ - shadowCameraFar <= 0.0 && viewSpaceZ - shadowCameraNear >= 0.0 ) {
			float dp = ( shadowCameraFar * ( viewSpaceZ - shadowCameraNear ) ) / ( viewSpaceZ * ( shadowCameraFar - shadowCameraNear ) );
			dp += shadowBias;
			vec3 bd3D = normalize( lightToPosition );
			float depth = textureLod( shadowMap, bd3D, 0.0 ).r;
			#ifdef USE_REVERSED_DEPTH_BUFFER
				depth = 1.0 - depth;
			#endif
			shadow = step( dp, depth );
		}
		return mix( 1.0, shadow, shadowIntensity );
	}
	#endif
	#endif
#endif`,$L=`#if NUM_SPOT_LIGHT_COORDS > 0
	uniform mat4 spotLightMatrix[ NUM_SPOT_LIGHT_COORDS ];
	varying vec4 vSpotLightCoord[ NUM_SPOT_LIGHT_COORDS ];
#endif
#ifdef USE_SHADOWMAP
	#if NUM_SUN_LIGHT_SHADOWS > 0
		varying vec4 vSunShadowWorldPosition;
		varying vec3 vSunShadowWorldNormal;
	#endif
	#if NUM_DIR_LIGHT_SHADOWS > 0
		uniform mat4 directionalShadowMatrix[ NUM_DIR_LIGHT_SHADOWS ];
		varying vec4 vDirectionalShadowCoord[ NUM_DIR_LIGHT_SHADOWS ];
		struct DirectionalLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
		};
		uniform DirectionalLightShadow directionalLightShadows[ NUM_DIR_LIGHT_SHADOWS ];
	#endif
	#if NUM_SPOT_LIGHT_SHADOWS > 0
		struct SpotLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
		};
		uniform SpotLightShadow spotLightShadows[ NUM_SPOT_LIGHT_SHADOWS ];
	#endif
	#if NUM_POINT_LIGHT_SHADOWS > 0
		uniform mat4 pointShadowMatrix[ NUM_POINT_LIGHT_SHADOWS ];
		varying vec4 vPointShadowCoord[ NUM_POINT_LIGHT_SHADOWS ];
		struct PointLightShadow {
			float shadowIntensity;
			float shadowBias;
			float shadowNormalBias;
			float shadowRadius;
			vec2 shadowMapSize;
			float shadowCameraNear;
			float shadowCameraFar;
		};
		uniform PointLightShadow pointLightShadows[ NUM_POINT_LIGHT_SHADOWS ];
	#endif
#endif`,jL=`#if ( defined( USE_SHADOWMAP ) && ( NUM_DIR_LIGHT_SHADOWS > 0 || NUM_SUN_LIGHT_SHADOWS > 0 || NUM_POINT_LIGHT_SHADOWS > 0 ) ) || ( NUM_SPOT_LIGHT_COORDS > 0 )
	#ifdef HAS_NORMAL
		vec3 shadowWorldNormal = transformNormalByInverseViewMatrix( transformedNormal, viewMatrix );
	#else
		vec3 shadowWorldNormal = vec3( 0.0 );
	#endif
	vec4 shadowWorldPosition;
#endif
#if defined( USE_SHADOWMAP )
	#if NUM_SUN_LIGHT_SHADOWS > 0
		vSunShadowWorldPosition = vec4( worldPosition.xyz, - mvPosition.z );
		vSunShadowWorldNormal = shadowWorldNormal;
	#endif
	#if NUM_DIR_LIGHT_SHADOWS > 0
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_DIR_LIGHT_SHADOWS; i ++ ) {
			shadowWorldPosition = worldPosition + vec4( shadowWorldNormal * directionalLightShadows[ i ].shadowNormalBias, 0 );
			vDirectionalShadowCoord[ i ] = directionalShadowMatrix[ i ] * shadowWorldPosition;
		}
		#pragma unroll_loop_end
	#endif
	#if NUM_POINT_LIGHT_SHADOWS > 0
		#pragma unroll_loop_start
		for ( int i = 0; i < NUM_POINT_LIGHT_SHADOWS; i ++ ) {
			shadowWorldPosition = worldPosition + vec4( shadowWorldNormal * pointLightShadows[ i ].shadowNormalBias, 0 );
			vPointShadowCoord[ i ] = pointShadowMatrix[ i ] * shadowWorldPosition;
		}
		#pragma unroll_loop_end
	#endif
#endif
#if NUM_SPOT_LIGHT_COORDS > 0
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_SPOT_LIGHT_COORDS; i ++ ) {
		shadowWorldPosition = worldPosition;
		#if ( defined( USE_SHADOWMAP ) && UNROLLED_LOOP_INDEX < NUM_SPOT_LIGHT_SHADOWS )
			shadowWorldPosition.xyz += shadowWorldNormal * spotLightShadows[ i ].shadowNormalBias;
		#endif
		vSpotLightCoord[ i ] = spotLightMatrix[ i ] * shadowWorldPosition;
	}
	#pragma unroll_loop_end
#endif`,QL=`float getShadowMask() {
	float shadow = 1.0;
	#ifdef USE_SHADOWMAP
	#if NUM_SUN_LIGHT_SHADOWS > 0
	SunLightShadow sunLight;
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_SUN_LIGHT_SHADOWS; i ++ ) {
		sunLight = sunLightShadows[ i ];
		shadow *= receiveShadow ? getSunShadow( sunShadowMap[ i ], sunLight, UNROLLED_LOOP_INDEX ) : 1.0;
	}
	#pragma unroll_loop_end
	#endif
	#if NUM_DIR_LIGHT_SHADOWS > 0
	DirectionalLightShadow directionalLight;
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_DIR_LIGHT_SHADOWS; i ++ ) {
		directionalLight = directionalLightShadows[ i ];
		shadow *= receiveShadow ? getShadow( directionalShadowMap[ i ], directionalLight.shadowMapSize, directionalLight.shadowIntensity, directionalLight.shadowBias, directionalLight.shadowRadius, vDirectionalShadowCoord[ i ] ) : 1.0;
	}
	#pragma unroll_loop_end
	#endif
	#if NUM_SPOT_LIGHT_SHADOWS > 0
	SpotLightShadow spotLight;
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_SPOT_LIGHT_SHADOWS; i ++ ) {
		spotLight = spotLightShadows[ i ];
		shadow *= receiveShadow ? getShadow( spotShadowMap[ i ], spotLight.shadowMapSize, spotLight.shadowIntensity, spotLight.shadowBias, spotLight.shadowRadius, vSpotLightCoord[ i ] ) : 1.0;
	}
	#pragma unroll_loop_end
	#endif
	#if NUM_POINT_LIGHT_SHADOWS > 0 && ( defined( SHADOWMAP_TYPE_PCF ) || defined( SHADOWMAP_TYPE_BASIC ) )
	PointLightShadow pointLight;
	#pragma unroll_loop_start
	for ( int i = 0; i < NUM_POINT_LIGHT_SHADOWS; i ++ ) {
		pointLight = pointLightShadows[ i ];
		shadow *= receiveShadow ? getPointShadow( pointShadowMap[ i ], pointLight.shadowMapSize, pointLight.shadowIntensity, pointLight.shadowBias, pointLight.shadowRadius, vPointShadowCoord[ i ], pointLight.shadowCameraNear, pointLight.shadowCameraFar ) : 1.0;
	}
	#pragma unroll_loop_end
	#endif
	#endif
	return shadow;
}`,eA=`#ifdef USE_SKINNING
	mat4 boneMatX = getBoneMatrix( skinIndex.x );
	mat4 boneMatY = getBoneMatrix( skinIndex.y );
	mat4 boneMatZ = getBoneMatrix( skinIndex.z );
	mat4 boneMatW = getBoneMatrix( skinIndex.w );
#endif`,tA=`#ifdef USE_SKINNING
	uniform mat4 bindMatrix;
	uniform mat4 bindMatrixInverse;
	uniform highp sampler2D boneTexture;
	mat4 getBoneMatrix( const in float i ) {
		int size = textureSize( boneTexture, 0 ).x;
		int j = int( i ) * 4;
		int x = j % size;
		int y = j / size;
		vec4 v1 = texelFetch( boneTexture, ivec2( x, y ), 0 );
		vec4 v2 = texelFetch( boneTexture, ivec2( x + 1, y ), 0 );
		vec4 v3 = texelFetch( boneTexture, ivec2( x + 2, y ), 0 );
		vec4 v4 = texelFetch( boneTexture, ivec2( x + 3, y ), 0 );
		return mat4( v1, v2, v3, v4 );
	}
#endif`,nA=`#ifdef USE_SKINNING
	vec4 skinVertex = bindMatrix * vec4( transformed, 1.0 );
	vec4 skinned = vec4( 0.0 );
	skinned += boneMatX * skinVertex * skinWeight.x;
	skinned += boneMatY * skinVertex * skinWeight.y;
	skinned += boneMatZ * skinVertex * skinWeight.z;
	skinned += boneMatW * skinVertex * skinWeight.w;
	transformed = ( bindMatrixInverse * skinned ).xyz;
#endif`,aA=`#ifdef USE_SKINNING
	mat4 skinMatrix = mat4( 0.0 );
	skinMatrix += skinWeight.x * boneMatX;
	skinMatrix += skinWeight.y * boneMatY;
	skinMatrix += skinWeight.z * boneMatZ;
	skinMatrix += skinWeight.w * boneMatW;
	skinMatrix = bindMatrixInverse * skinMatrix * bindMatrix;
	objectNormal = vec4( skinMatrix * vec4( objectNormal, 0.0 ) ).xyz;
	#ifdef USE_TANGENT
		objectTangent = vec4( skinMatrix * vec4( objectTangent, 0.0 ) ).xyz;
	#endif
#endif`,iA=`float specularStrength;
#ifdef USE_SPECULARMAP
	vec4 texelSpecular = texture2D( specularMap, vSpecularMapUv );
	specularStrength = texelSpecular.r;
#else
	specularStrength = 1.0;
#endif`,sA=`#ifdef USE_SPECULARMAP
	uniform sampler2D specularMap;
#endif`,rA=`#if defined( TONE_MAPPING )
	gl_FragColor.rgb = toneMapping( gl_FragColor.rgb );
#endif`,oA=`#ifndef saturate
#define saturate( a ) clamp( a, 0.0, 1.0 )
#endif
uniform float toneMappingExposure;
vec3 LinearToneMapping( vec3 color ) {
	return saturate( toneMappingExposure * color );
}
vec3 ReinhardToneMapping( vec3 color ) {
	color *= toneMappingExposure;
	return saturate( color / ( vec3( 1.0 ) + color ) );
}
vec3 CineonToneMapping( vec3 color ) {
	color *= toneMappingExposure;
	color = max( vec3( 0.0 ), color - 0.004 );
	return pow( ( color * ( 6.2 * color + 0.5 ) ) / ( color * ( 6.2 * color + 1.7 ) + 0.06 ), vec3( 2.2 ) );
}
vec3 RRTAndODTFit( vec3 v ) {
	vec3 a = v * ( v + 0.0245786 ) - 0.000090537;
	vec3 b = v * ( 0.983729 * v + 0.4329510 ) + 0.238081;
	return a / b;
}
vec3 ACESFilmicToneMapping( vec3 color ) {
	const mat3 ACESInputMat = mat3(
		vec3( 0.59719, 0.07600, 0.02840 ),		vec3( 0.35458, 0.90834, 0.13383 ),
		vec3( 0.04823, 0.01566, 0.83777 )
	);
	const mat3 ACESOutputMat = mat3(
		vec3(  1.60475, -0.10208, -0.00327 ),		vec3( -0.53108,  1.10813, -0.07276 ),
		vec3( -0.07367, -0.00605,  1.07602 )
	);
	color *= toneMappingExposure / 0.6;
	color = ACESInputMat * color;
	color = RRTAndODTFit( color );
	color = ACESOutputMat * color;
	return saturate( color );
}
const mat3 LINEAR_REC2020_TO_LINEAR_SRGB = mat3(
	vec3( 1.6605, - 0.1246, - 0.0182 ),
	vec3( - 0.5876, 1.1329, - 0.1006 ),
	vec3( - 0.0728, - 0.0083, 1.1187 )
);
const mat3 LINEAR_SRGB_TO_LINEAR_REC2020 = mat3(
	vec3( 0.6274, 0.0691, 0.0164 ),
	vec3( 0.3293, 0.9195, 0.0880 ),
	vec3( 0.0433, 0.0113, 0.8956 )
);
vec3 agxDefaultContrastApprox( vec3 x ) {
	vec3 x2 = x * x;
	vec3 x4 = x2 * x2;
	return + 15.5 * x4 * x2
		- 40.14 * x4 * x
		+ 31.96 * x4
		- 6.868 * x2 * x
		+ 0.4298 * x2
		+ 0.1191 * x
		- 0.00232;
}
vec3 AgXToneMapping( vec3 color ) {
	const mat3 AgXInsetMatrix = mat3(
		vec3( 0.856627153315983, 0.137318972929847, 0.11189821299995 ),
		vec3( 0.0951212405381588, 0.761241990602591, 0.0767994186031903 ),
		vec3( 0.0482516061458583, 0.101439036467562, 0.811302368396859 )
	);
	const mat3 AgXOutsetMatrix = mat3(
		vec3( 1.1271005818144368, - 0.1413297634984383, - 0.14132976349843826 ),
		vec3( - 0.11060664309660323, 1.157823702216272, - 0.11060664309660294 ),
		vec3( - 0.016493938717834573, - 0.016493938717834257, 1.2519364065950405 )
	);
	const float AgxMinEv = - 12.47393;	const float AgxMaxEv = 4.026069;
	color *= toneMappingExposure;
	color = LINEAR_SRGB_TO_LINEAR_REC2020 * color;
	color = AgXInsetMatrix * color;
	color = max( color, 1e-10 );	color = log2( color );
	color = ( color - AgxMinEv ) / ( AgxMaxEv - AgxMinEv );
	color = clamp( color, 0.0, 1.0 );
	color = agxDefaultContrastApprox( color );
	color = AgXOutsetMatrix * color;
	color = pow( max( vec3( 0.0 ), color ), vec3( 2.2 ) );
	color = LINEAR_REC2020_TO_LINEAR_SRGB * color;
	color = clamp( color, 0.0, 1.0 );
	return color;
}
vec3 NeutralToneMapping( vec3 color ) {
	const float StartCompression = 0.8 - 0.04;
	const float Desaturation = 0.15;
	color *= toneMappingExposure;
	float x = min( color.r, min( color.g, color.b ) );
	float offset = x < 0.08 ? x - 6.25 * x * x : 0.04;
	color -= offset;
	float peak = max( color.r, max( color.g, color.b ) );
	if ( peak < StartCompression ) return color;
	float d = 1. - StartCompression;
	float newPeak = 1. - d * d / ( peak + d - StartCompression );
	color *= newPeak / peak;
	float g = 1. - 1. / ( Desaturation * ( peak - newPeak ) + 1. );
	return mix( color, vec3( newPeak ), g );
}
vec3 CustomToneMapping( vec3 color ) { return color; }`,lA=`#ifdef USE_TRANSMISSION
	material.transmission = transmission;
	material.transmissionAlpha = 1.0;
	material.thickness = thickness;
	material.attenuationDistance = attenuationDistance;
	material.attenuationColor = attenuationColor;
	#ifdef USE_TRANSMISSIONMAP
		material.transmission *= texture2D( transmissionMap, vTransmissionMapUv ).r;
	#endif
	#ifdef USE_THICKNESSMAP
		material.thickness *= texture2D( thicknessMap, vThicknessMapUv ).g;
	#endif
	vec3 pos = vWorldPosition;
	vec3 v = normalize( cameraPosition - pos );
	vec3 n = transformNormalByInverseViewMatrix( normal, viewMatrix );
	vec4 transmitted = getIBLVolumeRefraction(
		n, v, material.roughness, material.diffuseContribution, material.specularColorBlended, material.specularF90,
		pos, modelMatrix, viewMatrix, projectionMatrix, material.dispersion, material.ior, material.thickness,
		material.attenuationColor, material.attenuationDistance );
	material.transmissionAlpha = mix( material.transmissionAlpha, transmitted.a, material.transmission );
	totalDiffuse = mix( totalDiffuse, transmitted.rgb, material.transmission );
#endif`,uA=`#ifdef USE_TRANSMISSION
	uniform float transmission;
	uniform float thickness;
	uniform float attenuationDistance;
	uniform vec3 attenuationColor;
	#ifdef USE_TRANSMISSIONMAP
		uniform sampler2D transmissionMap;
	#endif
	#ifdef USE_THICKNESSMAP
		uniform sampler2D thicknessMap;
	#endif
	uniform vec2 transmissionSamplerSize;
	uniform sampler2D transmissionSamplerMap;
	uniform mat4 modelMatrix;
	uniform mat4 projectionMatrix;
	varying vec3 vWorldPosition;
	float w0( float a ) {
		return ( 1.0 / 6.0 ) * ( a * ( a * ( - a + 3.0 ) - 3.0 ) + 1.0 );
	}
	float w1( float a ) {
		return ( 1.0 / 6.0 ) * ( a *  a * ( 3.0 * a - 6.0 ) + 4.0 );
	}
	float w2( float a ){
		return ( 1.0 / 6.0 ) * ( a * ( a * ( - 3.0 * a + 3.0 ) + 3.0 ) + 1.0 );
	}
	float w3( float a ) {
		return ( 1.0 / 6.0 ) * ( a * a * a );
	}
	float g0( float a ) {
		return w0( a ) + w1( a );
	}
	float g1( float a ) {
		return w2( a ) + w3( a );
	}
	float h0( float a ) {
		return - 1.0 + w1( a ) / ( w0( a ) + w1( a ) );
	}
	float h1( float a ) {
		return 1.0 + w3( a ) / ( w2( a ) + w3( a ) );
	}
	vec4 bicubic( sampler2D tex, vec2 uv, vec4 texelSize, float lod ) {
		uv = uv * texelSize.zw + 0.5;
		vec2 iuv = floor( uv );
		vec2 fuv = fract( uv );
		float g0x = g0( fuv.x );
		float g1x = g1( fuv.x );
		float h0x = h0( fuv.x );
		float h1x = h1( fuv.x );
		float h0y = h0( fuv.y );
		float h1y = h1( fuv.y );
		vec2 p0 = ( vec2( iuv.x + h0x, iuv.y + h0y ) - 0.5 ) * texelSize.xy;
		vec2 p1 = ( vec2( iuv.x + h1x, iuv.y + h0y ) - 0.5 ) * texelSize.xy;
		vec2 p2 = ( vec2( iuv.x + h0x, iuv.y + h1y ) - 0.5 ) * texelSize.xy;
		vec2 p3 = ( vec2( iuv.x + h1x, iuv.y + h1y ) - 0.5 ) * texelSize.xy;
		return g0( fuv.y ) * ( g0x * textureLod( tex, p0, lod ) + g1x * textureLod( tex, p1, lod ) ) +
			g1( fuv.y ) * ( g0x * textureLod( tex, p2, lod ) + g1x * textureLod( tex, p3, lod ) );
	}
	vec4 textureBicubic( sampler2D sampler, vec2 uv, float lod ) {
		vec2 fLodSize = vec2( textureSize( sampler, int( lod ) ) );
		vec2 cLodSize = vec2( textureSize( sampler, int( lod + 1.0 ) ) );
		vec2 fLodSizeInv = 1.0 / fLodSize;
		vec2 cLodSizeInv = 1.0 / cLodSize;
		vec4 fSample = bicubic( sampler, uv, vec4( fLodSizeInv, fLodSize ), floor( lod ) );
		vec4 cSample = bicubic( sampler, uv, vec4( cLodSizeInv, cLodSize ), ceil( lod ) );
		return mix( fSample, cSample, fract( lod ) );
	}
	vec3 getVolumeTransmissionRay( const in vec3 n, const in vec3 v, const in float thickness, const in float ior, const in mat4 modelMatrix ) {
		vec3 refractionVector = refract( - v, normalize( n ), 1.0 / ior );
		vec3 modelScale;
		modelScale.x = length( vec3( modelMatrix[ 0 ].xyz ) );
		modelScale.y = length( vec3( modelMatrix[ 1 ].xyz ) );
		modelScale.z = length( vec3( modelMatrix[ 2 ].xyz ) );
		return normalize( refractionVector ) * thickness * modelScale;
	}
	float applyIorToRoughness( const in float roughness, const in float ior ) {
		return roughness * clamp( ior * 2.0 - 2.0, 0.0, 1.0 );
	}
	vec4 getTransmissionSample( const in vec2 fragCoord, const in float roughness, const in float ior ) {
		float lod = log2( transmissionSamplerSize.x ) * applyIorToRoughness( roughness, ior );
		return textureBicubic( transmissionSamplerMap, fragCoord.xy, lod );
	}
	vec3 volumeAttenuation( const in float transmissionDistance, const in vec3 attenuationColor, const in float attenuationDistance ) {
		if ( isinf( attenuationDistance ) ) {
			return vec3( 1.0 );
		} else {
			vec3 attenuationCoefficient = -log( attenuationColor ) / attenuationDistance;
			vec3 transmittance = exp( - attenuationCoefficient * transmissionDistance );			return transmittance;
		}
	}
	vec4 getIBLVolumeRefraction( const in vec3 n, const in vec3 v, const in float roughness, const in vec3 diffuseColor,
		const in vec3 specularColor, const in float specularF90, const in vec3 position, const in mat4 modelMatrix,
		const in mat4 viewMatrix, const in mat4 projMatrix, const in float dispersion, const in float ior, const in float thickness,
		const in vec3 attenuationColor, const in float attenuationDistance ) {
		vec4 transmittedLight;
		vec3 transmittance;
		#ifdef USE_DISPERSION
			float halfSpread = ( ior - 1.0 ) * 0.025 * dispersion;
			vec3 iors = vec3( ior - halfSpread, ior, ior + halfSpread );
			for ( int i = 0; i < 3; i ++ ) {
				vec3 transmissionRay = getVolumeTransmissionRay( n, v, thickness, iors[ i ], modelMatrix );
				vec3 refractedRayExit = position + transmissionRay;
				vec4 ndcPos = projMatrix * viewMatrix * vec4( refractedRayExit, 1.0 );
				vec2 refractionCoords = ndcPos.xy / ndcPos.w;
				refractionCoords += 1.0;
				refractionCoords /= 2.0;
				vec4 transmissionSample = getTransmissionSample( refractionCoords, roughness, iors[ i ] );
				transmittedLight[ i ] = transmissionSample[ i ];
				transmittedLight.a += transmissionSample.a;
				transmittance[ i ] = diffuseColor[ i ] * volumeAttenuation( length( transmissionRay ), attenuationColor, attenuationDistance )[ i ];
			}
			transmittedLight.a /= 3.0;
		#else
			vec3 transmissionRay = getVolumeTransmissionRay( n, v, thickness, ior, modelMatrix );
			vec3 refractedRayExit = position + transmissionRay;
			vec4 ndcPos = projMatrix * viewMatrix * vec4( refractedRayExit, 1.0 );
			vec2 refractionCoords = ndcPos.xy / ndcPos.w;
			refractionCoords += 1.0;
			refractionCoords /= 2.0;
			transmittedLight = getTransmissionSample( refractionCoords, roughness, ior );
			transmittance = diffuseColor * volumeAttenuation( length( transmissionRay ), attenuationColor, attenuationDistance );
		#endif
		vec3 attenuatedColor = transmittance * transmittedLight.rgb;
		vec3 F = EnvironmentBRDF( n, v, specularColor, specularF90, roughness );
		float transmittanceFactor = ( transmittance.r + transmittance.g + transmittance.b ) / 3.0;
		return vec4( ( 1.0 - F ) * attenuatedColor, 1.0 - ( 1.0 - transmittedLight.a ) * transmittanceFactor );
	}
#endif`,cA=`#if defined( USE_UV ) || defined( USE_ANISOTROPY )
	varying vec2 vUv;
#endif
#ifdef USE_MAP
	varying vec2 vMapUv;
#endif
#ifdef USE_ALPHAMAP
	varying vec2 vAlphaMapUv;
#endif
#ifdef USE_LIGHTMAP
	varying vec2 vLightMapUv;
#endif
#ifdef USE_AOMAP
	varying vec2 vAoMapUv;
#endif
#ifdef USE_BUMPMAP
	varying vec2 vBumpMapUv;
#endif
#ifdef USE_NORMALMAP
	varying vec2 vNormalMapUv;
#endif
#ifdef USE_EMISSIVEMAP
	varying vec2 vEmissiveMapUv;
#endif
#ifdef USE_METALNESSMAP
	varying vec2 vMetalnessMapUv;
#endif
#ifdef USE_ROUGHNESSMAP
	varying vec2 vRoughnessMapUv;
#endif
#ifdef USE_DIFFUSE_ROUGHNESSMAP
	varying vec2 vDiffuseRoughnessMapUv;
#endif
#ifdef USE_ANISOTROPYMAP
	varying vec2 vAnisotropyMapUv;
#endif
#ifdef USE_CLEARCOATMAP
	varying vec2 vClearcoatMapUv;
#endif
#ifdef USE_CLEARCOAT_NORMALMAP
	varying vec2 vClearcoatNormalMapUv;
#endif
#ifdef USE_CLEARCOAT_ROUGHNESSMAP
	varying vec2 vClearcoatRoughnessMapUv;
#endif
#ifdef USE_IRIDESCENCEMAP
	varying vec2 vIridescenceMapUv;
#endif
#ifdef USE_IRIDESCENCE_THICKNESSMAP
	varying vec2 vIridescenceThicknessMapUv;
#endif
#ifdef USE_SHEEN_COLORMAP
	varying vec2 vSheenColorMapUv;
#endif
#ifdef USE_SHEEN_ROUGHNESSMAP
	varying vec2 vSheenRoughnessMapUv;
#endif
#ifdef USE_SPECULARMAP
	varying vec2 vSpecularMapUv;
#endif
#ifdef USE_SPECULAR_COLORMAP
	varying vec2 vSpecularColorMapUv;
#endif
#ifdef USE_SPECULAR_INTENSITYMAP
	varying vec2 vSpecularIntensityMapUv;
#endif
#ifdef USE_TRANSMISSIONMAP
	uniform mat3 transmissionMapTransform;
	varying vec2 vTransmissionMapUv;
#endif
#ifdef USE_THICKNESSMAP
	uniform mat3 thicknessMapTransform;
	varying vec2 vThicknessMapUv;
#endif`,dA=`#if defined( USE_UV ) || defined( USE_ANISOTROPY )
	varying vec2 vUv;
#endif
#ifdef USE_MAP
	uniform mat3 mapTransform;
	varying vec2 vMapUv;
#endif
#ifdef USE_ALPHAMAP
	uniform mat3 alphaMapTransform;
	varying vec2 vAlphaMapUv;
#endif
#ifdef USE_LIGHTMAP
	uniform mat3 lightMapTransform;
	varying vec2 vLightMapUv;
#endif
#ifdef USE_AOMAP
	uniform mat3 aoMapTransform;
	varying vec2 vAoMapUv;
#endif
#ifdef USE_BUMPMAP
	uniform mat3 bumpMapTransform;
	varying vec2 vBumpMapUv;
#endif
#ifdef USE_NORMALMAP
	uniform mat3 normalMapTransform;
	varying vec2 vNormalMapUv;
#endif
#ifdef USE_DISPLACEMENTMAP
	uniform mat3 displacementMapTransform;
	varying vec2 vDisplacementMapUv;
#endif
#ifdef USE_EMISSIVEMAP
	uniform mat3 emissiveMapTransform;
	varying vec2 vEmissiveMapUv;
#endif
#ifdef USE_METALNESSMAP
	uniform mat3 metalnessMapTransform;
	varying vec2 vMetalnessMapUv;
#endif
#ifdef USE_ROUGHNESSMAP
	uniform mat3 roughnessMapTransform;
	varying vec2 vRoughnessMapUv;
#endif
#ifdef USE_DIFFUSE_ROUGHNESSMAP
	uniform mat3 diffuseRoughnessMapTransform;
	varying vec2 vDiffuseRoughnessMapUv;
#endif
#ifdef USE_ANISOTROPYMAP
	uniform mat3 anisotropyMapTransform;
	varying vec2 vAnisotropyMapUv;
#endif
#ifdef USE_CLEARCOATMAP
	uniform mat3 clearcoatMapTransform;
	varying vec2 vClearcoatMapUv;
#endif
#ifdef USE_CLEARCOAT_NORMALMAP
	uniform mat3 clearcoatNormalMapTransform;
	varying vec2 vClearcoatNormalMapUv;
#endif
#ifdef USE_CLEARCOAT_ROUGHNESSMAP
	uniform mat3 clearcoatRoughnessMapTransform;
	varying vec2 vClearcoatRoughnessMapUv;
#endif
#ifdef USE_SHEEN_COLORMAP
	uniform mat3 sheenColorMapTransform;
	varying vec2 vSheenColorMapUv;
#endif
#ifdef USE_SHEEN_ROUGHNESSMAP
	uniform mat3 sheenRoughnessMapTransform;
	varying vec2 vSheenRoughnessMapUv;
#endif
#ifdef USE_IRIDESCENCEMAP
	uniform mat3 iridescenceMapTransform;
	varying vec2 vIridescenceMapUv;
#endif
#ifdef USE_IRIDESCENCE_THICKNESSMAP
	uniform mat3 iridescenceThicknessMapTransform;
	varying vec2 vIridescenceThicknessMapUv;
#endif
#ifdef USE_SPECULARMAP
	uniform mat3 specularMapTransform;
	varying vec2 vSpecularMapUv;
#endif
#ifdef USE_SPECULAR_COLORMAP
	uniform mat3 specularColorMapTransform;
	varying vec2 vSpecularColorMapUv;
#endif
#ifdef USE_SPECULAR_INTENSITYMAP
	uniform mat3 specularIntensityMapTransform;
	varying vec2 vSpecularIntensityMapUv;
#endif
#ifdef USE_TRANSMISSIONMAP
	uniform mat3 transmissionMapTransform;
	varying vec2 vTransmissionMapUv;
#endif
#ifdef USE_THICKNESSMAP
	uniform mat3 thicknessMapTransform;
	varying vec2 vThicknessMapUv;
#endif`,fA=`#if defined( USE_UV ) || defined( USE_ANISOTROPY )
	vUv = vec3( uv, 1 ).xy;
#endif
#ifdef USE_MAP
	vMapUv = ( mapTransform * vec3( MAP_UV, 1 ) ).xy;
#endif
#ifdef USE_ALPHAMAP
	vAlphaMapUv = ( alphaMapTransform * vec3( ALPHAMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_LIGHTMAP
	vLightMapUv = ( lightMapTransform * vec3( LIGHTMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_AOMAP
	vAoMapUv = ( aoMapTransform * vec3( AOMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_BUMPMAP
	vBumpMapUv = ( bumpMapTransform * vec3( BUMPMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_NORMALMAP
	vNormalMapUv = ( normalMapTransform * vec3( NORMALMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_DISPLACEMENTMAP
	vDisplacementMapUv = ( displacementMapTransform * vec3( DISPLACEMENTMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_EMISSIVEMAP
	vEmissiveMapUv = ( emissiveMapTransform * vec3( EMISSIVEMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_METALNESSMAP
	vMetalnessMapUv = ( metalnessMapTransform * vec3( METALNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_ROUGHNESSMAP
	vRoughnessMapUv = ( roughnessMapTransform * vec3( ROUGHNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_DIFFUSE_ROUGHNESSMAP
	vDiffuseRoughnessMapUv = ( diffuseRoughnessMapTransform * vec3( DIFFUSE_ROUGHNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_ANISOTROPYMAP
	vAnisotropyMapUv = ( anisotropyMapTransform * vec3( ANISOTROPYMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_CLEARCOATMAP
	vClearcoatMapUv = ( clearcoatMapTransform * vec3( CLEARCOATMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_CLEARCOAT_NORMALMAP
	vClearcoatNormalMapUv = ( clearcoatNormalMapTransform * vec3( CLEARCOAT_NORMALMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_CLEARCOAT_ROUGHNESSMAP
	vClearcoatRoughnessMapUv = ( clearcoatRoughnessMapTransform * vec3( CLEARCOAT_ROUGHNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_IRIDESCENCEMAP
	vIridescenceMapUv = ( iridescenceMapTransform * vec3( IRIDESCENCEMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_IRIDESCENCE_THICKNESSMAP
	vIridescenceThicknessMapUv = ( iridescenceThicknessMapTransform * vec3( IRIDESCENCE_THICKNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_SHEEN_COLORMAP
	vSheenColorMapUv = ( sheenColorMapTransform * vec3( SHEEN_COLORMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_SHEEN_ROUGHNESSMAP
	vSheenRoughnessMapUv = ( sheenRoughnessMapTransform * vec3( SHEEN_ROUGHNESSMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_SPECULARMAP
	vSpecularMapUv = ( specularMapTransform * vec3( SPECULARMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_SPECULAR_COLORMAP
	vSpecularColorMapUv = ( specularColorMapTransform * vec3( SPECULAR_COLORMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_SPECULAR_INTENSITYMAP
	vSpecularIntensityMapUv = ( specularIntensityMapTransform * vec3( SPECULAR_INTENSITYMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_TRANSMISSIONMAP
	vTransmissionMapUv = ( transmissionMapTransform * vec3( TRANSMISSIONMAP_UV, 1 ) ).xy;
#endif
#ifdef USE_THICKNESSMAP
	vThicknessMapUv = ( thicknessMapTransform * vec3( THICKNESSMAP_UV, 1 ) ).xy;
#endif`,hA=`#if defined( USE_ENVMAP ) || defined( DISTANCE ) || defined ( USE_SHADOWMAP ) || defined ( USE_TRANSMISSION ) || NUM_SPOT_LIGHT_COORDS > 0
	vec4 worldPosition = vec4( transformed, 1.0 );
	#ifdef USE_BATCHING
		worldPosition = batchingMatrix * worldPosition;
	#endif
	#ifdef USE_INSTANCING
		worldPosition = instanceMatrix * worldPosition;
	#endif
	worldPosition = modelMatrix * worldPosition;
#endif`,pA=`varying vec2 vUv;
uniform mat3 uvTransform;
void main() {
	vUv = ( uvTransform * vec3( uv, 1 ) ).xy;
	gl_Position = vec4( position.xy, 1.0, 1.0 );
}`,mA=`uniform sampler2D t2D;
uniform float backgroundIntensity;
varying vec2 vUv;
void main() {
	vec4 texColor = texture2D( t2D, vUv );
	#ifdef DECODE_VIDEO_TEXTURE
		texColor = vec4( mix( pow( texColor.rgb * 0.9478672986 + vec3( 0.0521327014 ), vec3( 2.4 ) ), texColor.rgb * 0.0773993808, vec3( lessThanEqual( texColor.rgb, vec3( 0.04045 ) ) ) ), texColor.w );
	#endif
	texColor.rgb *= backgroundIntensity;
	gl_FragColor = texColor;
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}`,gA=`varying vec3 vWorldDirection;
#include <common>
void main() {
	vWorldDirection = transformDirection( position, modelMatrix );
	#include <begin_vertex>
	#include <project_vertex>
	gl_Position.z = gl_Position.w;
}`,xA=`uniform float backgroundBlurriness;
uniform float backgroundIntensity;
uniform mat3 backgroundRotation;
varying vec3 vWorldDirection;
#include <envmap_common_pars_fragment>
#ifndef ENVMAP_TYPE_PMREM
vec3 cubeDirection( int axis, float side, vec2 uv ) {
	vec3 d = vec3( 2.0 * uv - 1.0, side );
	return axis == 0 ? d.zxy : axis == 1 ? d.yzx : d;
}
vec4 sampleBlurred( vec3 direction ) {
	vec3 a = abs( direction );
	int axis = a.x > a.z && a.x > a.y ? 0 : a.z > a.y ? 2 : 1;
	vec3 d = direction / max( max( a.x, a.y ), a.z );
	float side = d[ axis ];
	vec2 uv = 0.5 * ( axis == 0 ? d.yz : axis == 1 ? d.zx : d.xy ) + 0.5;
	float size = float( textureSize( envMap, 0 ).x );
	vec2 p = uv * size - 0.5;
	vec2 i = floor( p );
	vec2 f = p - i;
	vec2 s1 = ( 1.0 + f * ( 3.0 + f * ( 3.0 - 2.0 * f ) ) ) / 6.0;
	vec2 s0 = 1.0 - s1;
	vec2 q = 1.0 - f;
	vec2 t0 = ( i + 0.5 - q * q * q / ( 6.0 * s0 ) ) / size;
	vec2 t1 = ( i + 1.5 + f * f * f / ( 6.0 * s1 ) ) / size;
	return mix(
		mix( textureCube( envMap, cubeDirection( axis, side, t0 ) ), textureCube( envMap, cubeDirection( axis, side, vec2( t1.x, t0.y ) ) ), s1.x ),
		mix( textureCube( envMap, cubeDirection( axis, side, vec2( t0.x, t1.y ) ) ), textureCube( envMap, cubeDirection( axis, side, t1 ) ), s1.x ),
		s1.y
	);
}
#endif
void main() {
	#ifdef ENVMAP_TYPE_PMREM
		vec4 texColor = textureLod( envMap, backgroundRotation * vWorldDirection, roughnessToMip( backgroundBlurriness ) );
	#else
		vec3 direction = backgroundRotation * vWorldDirection;
		vec4 texColor;
		if ( backgroundBlurriness > 0.0 ) {
			texColor = sampleBlurred( direction );
		} else {
			texColor = textureCube( envMap, direction );
		}
	#endif
	texColor.rgb *= backgroundIntensity;
	gl_FragColor = texColor;
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}`,_A=`varying vec3 vWorldDirection;
#include <common>
void main() {
	vWorldDirection = transformDirection( position, modelMatrix );
	#include <begin_vertex>
	#include <project_vertex>
	gl_Position.z = gl_Position.w;
}`,SA=`uniform samplerCube tCube;
uniform float tFlip;
uniform float opacity;
varying vec3 vWorldDirection;
void main() {
	vec4 texColor = textureCube( tCube, vec3( tFlip * vWorldDirection.x, vWorldDirection.yz ) );
	gl_FragColor = texColor;
	gl_FragColor.a *= opacity;
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}`,yA=`#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
varying vec2 vHighPrecisionZW;
void main() {
	#include <uv_vertex>
	#include <batching_vertex>
	#include <skinbase_vertex>
	#include <morphinstance_vertex>
	#ifdef USE_DISPLACEMENTMAP
		#include <beginnormal_vertex>
		#include <morphnormal_vertex>
		#include <skinnormal_vertex>
	#endif
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	vHighPrecisionZW = gl_Position.zw;
}`,vA=`#if DEPTH_PACKING == 3200
	uniform float opacity;
#endif
#include <common>
#include <packing>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
varying vec2 vHighPrecisionZW;
void main() {
	vec4 diffuseColor = vec4( 1.0 );
	#include <clipping_planes_fragment>
	#if DEPTH_PACKING == 3200
		diffuseColor.a = opacity;
	#endif
	#include <map_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <logdepthbuf_fragment>
	#ifdef USE_REVERSED_DEPTH_BUFFER
		float fragCoordZ = vHighPrecisionZW[ 0 ] / vHighPrecisionZW[ 1 ];
	#else
		float fragCoordZ = 0.5 * vHighPrecisionZW[ 0 ] / vHighPrecisionZW[ 1 ] + 0.5;
	#endif
	#if DEPTH_PACKING == 3200
		gl_FragColor = vec4( vec3( 1.0 - fragCoordZ ), opacity );
	#elif DEPTH_PACKING == 3201
		gl_FragColor = packDepthToRGBA( fragCoordZ );
	#elif DEPTH_PACKING == 3202
		gl_FragColor = vec4( packDepthToRGB( fragCoordZ ), 1.0 );
	#elif DEPTH_PACKING == 3203
		gl_FragColor = vec4( packDepthToRG( fragCoordZ ), 0.0, 1.0 );
	#endif
}`,MA=`#define DISTANCE
varying vec3 vWorldPosition;
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <batching_vertex>
	#include <skinbase_vertex>
	#include <morphinstance_vertex>
	#ifdef USE_DISPLACEMENTMAP
		#include <beginnormal_vertex>
		#include <morphnormal_vertex>
		#include <skinnormal_vertex>
	#endif
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <worldpos_vertex>
	#include <clipping_planes_vertex>
	vWorldPosition = worldPosition.xyz;
}`,bA=`#define DISTANCE
uniform vec3 referencePosition;
uniform float nearDistance;
uniform float farDistance;
varying vec3 vWorldPosition;
#include <common>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( 1.0 );
	#include <clipping_planes_fragment>
	#include <map_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	float dist = length( vWorldPosition - referencePosition );
	dist = ( dist - nearDistance ) / ( farDistance - nearDistance );
	dist = saturate( dist );
	gl_FragColor = vec4( dist, 0.0, 0.0, 1.0 );
}`,LA=`varying vec3 vWorldDirection;
#include <common>
void main() {
	vWorldDirection = transformDirection( position, modelMatrix );
	#include <begin_vertex>
	#include <project_vertex>
}`,AA=`uniform sampler2D tEquirect;
varying vec3 vWorldDirection;
#include <common>
void main() {
	vec3 direction = normalize( vWorldDirection );
	vec2 sampleUV = equirectUv( direction );
	gl_FragColor = texture2D( tEquirect, sampleUV );
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
}`,IA=`uniform float scale;
attribute float lineDistance;
varying float vLineDistance;
#include <common>
#include <uv_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <morphtarget_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	vLineDistance = scale * lineDistance;
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	#include <fog_vertex>
}`,wA=`uniform vec3 diffuse;
uniform float opacity;
uniform float dashSize;
uniform float totalSize;
varying float vLineDistance;
#include <common>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	if ( mod( vLineDistance, totalSize ) > dashSize ) {
		discard;
	}
	vec3 outgoingLight = vec3( 0.0 );
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	outgoingLight = diffuseColor.rgb;
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
}`,TA=`#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <envmap_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#if defined ( USE_ENVMAP ) || defined ( USE_SKINNING )
		#include <beginnormal_vertex>
		#include <morphnormal_vertex>
		#include <skinbase_vertex>
		#include <skinnormal_vertex>
		#include <defaultnormal_vertex>
	#endif
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	#include <worldpos_vertex>
	#include <envmap_vertex>
	#include <fog_vertex>
}`,CA=`uniform vec3 diffuse;
uniform float opacity;
#ifndef FLAT_SHADED
	varying vec3 vNormal;
#endif
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <aomap_pars_fragment>
#include <lightmap_pars_fragment>
#include <envmap_common_pars_fragment>
#include <envmap_pars_fragment>
#include <fog_pars_fragment>
#include <specularmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <specularmap_fragment>
	ReflectedLight reflectedLight = ReflectedLight( vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ) );
	#ifdef USE_LIGHTMAP
		vec4 lightMapTexel = texture2D( lightMap, vLightMapUv );
		reflectedLight.indirectDiffuse += lightMapTexel.rgb * lightMapIntensity * RECIPROCAL_PI;
	#else
		reflectedLight.indirectDiffuse += vec3( 1.0 );
	#endif
	#include <aomap_fragment>
	reflectedLight.indirectDiffuse *= diffuseColor.rgb;
	vec3 outgoingLight = reflectedLight.indirectDiffuse;
	#include <envmap_fragment>
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,EA=`#define LAMBERT
varying vec3 vViewPosition;
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <envmap_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <shadowmap_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	vViewPosition = - mvPosition.xyz;
	#include <worldpos_vertex>
	#include <envmap_vertex>
	#include <shadowmap_vertex>
	#include <fog_vertex>
}`,RA=`#define LAMBERT
uniform vec3 diffuse;
uniform vec3 emissive;
uniform float opacity;
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <aomap_pars_fragment>
#include <lightmap_pars_fragment>
#include <emissivemap_pars_fragment>
#include <envmap_common_pars_fragment>
#include <envmap_pars_fragment>
#include <envmap_physical_pars_fragment>
#include <fog_pars_fragment>
#include <bsdfs>
#include <lights_pars_begin>
#include <normal_pars_fragment>
#include <lights_lambert_pars_fragment>
#include <shadowmap_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <specularmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	ReflectedLight reflectedLight = ReflectedLight( vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ) );
	vec3 totalEmissiveRadiance = emissive;
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <specularmap_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	#include <emissivemap_fragment>
	#include <lights_lambert_fragment>
	#include <lights_fragment_begin>
	#include <lights_fragment_maps>
	#include <lights_fragment_end>
	#include <aomap_fragment>
	vec3 outgoingLight = reflectedLight.directDiffuse + reflectedLight.indirectDiffuse + totalEmissiveRadiance;
	#include <envmap_fragment>
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,PA=`#define MATCAP
varying vec3 vViewPosition;
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <color_pars_vertex>
#include <displacementmap_pars_vertex>
#include <fog_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	#include <fog_vertex>
	vViewPosition = - mvPosition.xyz;
}`,DA=`#define MATCAP
uniform vec3 diffuse;
uniform float opacity;
uniform sampler2D matcap;
varying vec3 vViewPosition;
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <fog_pars_fragment>
#include <normal_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	vec3 viewDir = normalize( vViewPosition );
	vec3 x = normalize( vec3( viewDir.z, 0.0, - viewDir.x ) );
	vec3 y = cross( viewDir, x );
	vec2 uv = vec2( dot( x, normal ), dot( y, normal ) ) * 0.495 + 0.5;
	#ifdef USE_MATCAP
		vec4 matcapColor = texture2D( matcap, uv );
	#else
		vec4 matcapColor = vec4( vec3( mix( 0.2, 0.8, uv.y ) ), 1.0 );
	#endif
	vec3 outgoingLight = diffuseColor.rgb * matcapColor.rgb;
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,FA=`#define NORMAL
#if defined( FLAT_SHADED ) || defined( USE_BUMPMAP ) || defined( USE_NORMALMAP_TANGENTSPACE )
	varying vec3 vViewPosition;
#endif
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphinstance_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
#if defined( FLAT_SHADED ) || defined( USE_BUMPMAP ) || defined( USE_NORMALMAP_TANGENTSPACE )
	vViewPosition = - mvPosition.xyz;
#endif
}`,OA=`#define NORMAL
uniform float opacity;
#if defined( FLAT_SHADED ) || defined( USE_BUMPMAP ) || defined( USE_NORMALMAP_TANGENTSPACE )
	varying vec3 vViewPosition;
#endif
#include <uv_pars_fragment>
#include <normal_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( 0.0, 0.0, 0.0, opacity );
	#include <clipping_planes_fragment>
	#include <logdepthbuf_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	gl_FragColor = vec4( normalize( normal ) * 0.5 + 0.5, diffuseColor.a );
	#ifdef OPAQUE
		gl_FragColor.a = 1.0;
	#endif
}`,NA=`#define PHONG
varying vec3 vViewPosition;
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <envmap_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <shadowmap_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphinstance_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	vViewPosition = - mvPosition.xyz;
	#include <worldpos_vertex>
	#include <envmap_vertex>
	#include <shadowmap_vertex>
	#include <fog_vertex>
}`,UA=`#define PHONG
uniform vec3 diffuse;
uniform vec3 emissive;
uniform vec3 specular;
uniform float shininess;
uniform float opacity;
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <aomap_pars_fragment>
#include <lightmap_pars_fragment>
#include <emissivemap_pars_fragment>
#include <envmap_common_pars_fragment>
#include <envmap_pars_fragment>
#include <envmap_physical_pars_fragment>
#include <fog_pars_fragment>
#include <bsdfs>
#include <lights_pars_begin>
#include <normal_pars_fragment>
#include <lights_phong_pars_fragment>
#include <shadowmap_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <specularmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	ReflectedLight reflectedLight = ReflectedLight( vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ) );
	vec3 totalEmissiveRadiance = emissive;
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <specularmap_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	#include <emissivemap_fragment>
	#include <lights_phong_fragment>
	#include <lights_fragment_begin>
	#include <lights_fragment_maps>
	#include <lights_fragment_end>
	#include <aomap_fragment>
	vec3 outgoingLight = reflectedLight.directDiffuse + reflectedLight.indirectDiffuse + reflectedLight.directSpecular + reflectedLight.indirectSpecular + totalEmissiveRadiance;
	#include <envmap_fragment>
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,BA=`#define STANDARD
varying vec3 vViewPosition;
#ifdef USE_TRANSMISSION
	varying vec3 vWorldPosition;
#endif
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <shadowmap_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	vViewPosition = - mvPosition.xyz;
	#include <worldpos_vertex>
	#include <shadowmap_vertex>
	#include <fog_vertex>
#ifdef USE_TRANSMISSION
	vWorldPosition = worldPosition.xyz;
#endif
}`,kA=`#define STANDARD
#ifdef PHYSICAL
	#define IOR
	#define USE_SPECULAR
#endif
uniform vec3 diffuse;
uniform vec3 emissive;
uniform float roughness;
uniform float metalness;
uniform float opacity;
#ifdef IOR
	uniform float ior;
#endif
#ifdef USE_SPECULAR
	uniform float specularIntensity;
	uniform vec3 specularColor;
	#ifdef USE_SPECULAR_COLORMAP
		uniform sampler2D specularColorMap;
	#endif
	#ifdef USE_SPECULAR_INTENSITYMAP
		uniform sampler2D specularIntensityMap;
	#endif
#endif
#ifdef USE_CLEARCOAT
	uniform float clearcoat;
	uniform float clearcoatRoughness;
#endif
#ifdef USE_DIFFUSE_ROUGHNESS
	uniform float diffuseRoughness;
	#ifdef USE_DIFFUSE_ROUGHNESSMAP
		uniform sampler2D diffuseRoughnessMap;
	#endif
#endif
#ifdef USE_DISPERSION
	uniform float dispersion;
#endif
#ifdef USE_RETROREFLECTION
	uniform float retroreflectivity;
#endif
#ifdef USE_IRIDESCENCE
	uniform float iridescence;
	uniform float iridescenceIOR;
	uniform float iridescenceThicknessMinimum;
	uniform float iridescenceThicknessMaximum;
#endif
#ifdef USE_SHEEN
	uniform vec3 sheenColor;
	uniform float sheenRoughness;
	#ifdef USE_SHEEN_COLORMAP
		uniform sampler2D sheenColorMap;
	#endif
	#ifdef USE_SHEEN_ROUGHNESSMAP
		uniform sampler2D sheenRoughnessMap;
	#endif
#endif
#ifdef USE_ANISOTROPY
	uniform vec2 anisotropyVector;
	#ifdef USE_ANISOTROPYMAP
		uniform sampler2D anisotropyMap;
	#endif
#endif
varying vec3 vViewPosition;
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <aomap_pars_fragment>
#include <lightmap_pars_fragment>
#include <emissivemap_pars_fragment>
#include <iridescence_fragment>
#include <envmap_common_pars_fragment>
#include <envmap_physical_pars_fragment>
#include <fog_pars_fragment>
#include <lights_pars_begin>
#include <normal_pars_fragment>
#include <lights_physical_pars_fragment>
#include <transmission_pars_fragment>
#include <shadowmap_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <clearcoat_pars_fragment>
#include <iridescence_pars_fragment>
#include <roughnessmap_pars_fragment>
#include <metalnessmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	ReflectedLight reflectedLight = ReflectedLight( vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ) );
	vec3 totalEmissiveRadiance = emissive;
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <roughnessmap_fragment>
	#include <metalnessmap_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	#include <clearcoat_normal_fragment_begin>
	#include <clearcoat_normal_fragment_maps>
	#include <emissivemap_fragment>
	#include <lights_physical_fragment>
	#include <lights_fragment_begin>
	#include <lights_fragment_maps>
	#include <lights_fragment_end>
	#include <aomap_fragment>
	vec3 totalDiffuse = reflectedLight.directDiffuse + reflectedLight.indirectDiffuse;
	vec3 totalSpecular = reflectedLight.directSpecular + reflectedLight.indirectSpecular;
	#include <transmission_fragment>
	vec3 outgoingLight = totalDiffuse + totalSpecular + totalEmissiveRadiance;
	#ifdef USE_SHEEN
 
		outgoingLight = outgoingLight + sheenSpecularDirect + sheenSpecularIndirect;
 
 	#endif
	#ifdef USE_CLEARCOAT
		float dotNVcc = saturate( dot( geometryClearcoatNormal, geometryViewDir ) );
		vec3 Fcc = F_Schlick( material.clearcoatF0, material.clearcoatF90, dotNVcc );
		outgoingLight = outgoingLight * ( 1.0 - material.clearcoat * Fcc ) + ( clearcoatSpecularDirect + clearcoatSpecularIndirect ) * material.clearcoat;
	#endif
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,HA=`#define TOON
varying vec3 vViewPosition;
#include <common>
#include <batching_pars_vertex>
#include <uv_pars_vertex>
#include <displacementmap_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <normal_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <shadowmap_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <normal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <displacementmap_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	vViewPosition = - mvPosition.xyz;
	#include <worldpos_vertex>
	#include <shadowmap_vertex>
	#include <fog_vertex>
}`,zA=`#define TOON
uniform vec3 diffuse;
uniform vec3 emissive;
uniform float opacity;
#include <common>
#include <dithering_pars_fragment>
#include <color_pars_fragment>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <aomap_pars_fragment>
#include <lightmap_pars_fragment>
#include <emissivemap_pars_fragment>
#include <gradientmap_pars_fragment>
#include <fog_pars_fragment>
#include <bsdfs>
#include <lights_pars_begin>
#include <normal_pars_fragment>
#include <lights_toon_pars_fragment>
#include <shadowmap_pars_fragment>
#include <bumpmap_pars_fragment>
#include <normalmap_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	ReflectedLight reflectedLight = ReflectedLight( vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ), vec3( 0.0 ) );
	vec3 totalEmissiveRadiance = emissive;
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <color_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	#include <normal_fragment_begin>
	#include <normal_fragment_maps>
	#include <emissivemap_fragment>
	#include <lights_toon_fragment>
	#include <lights_fragment_begin>
	#include <lights_fragment_maps>
	#include <lights_fragment_end>
	#include <aomap_fragment>
	vec3 outgoingLight = reflectedLight.directDiffuse + reflectedLight.indirectDiffuse + totalEmissiveRadiance;
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
	#include <dithering_fragment>
}`,GA=`uniform float size;
uniform float scale;
#include <common>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <morphtarget_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
#ifdef USE_POINTS_UV
	varying vec2 vUv;
	uniform mat3 uvTransform;
#endif
void main() {
	#ifdef USE_POINTS_UV
		vUv = ( uvTransform * vec3( uv, 1 ) ).xy;
	#endif
	#include <color_vertex>
	#include <morphinstance_vertex>
	#include <morphcolor_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <project_vertex>
	gl_PointSize = size;
	#ifdef USE_SIZEATTENUATION
		bool isPerspective = isPerspectiveMatrix( projectionMatrix );
		if ( isPerspective ) gl_PointSize *= ( scale / - mvPosition.z );
	#endif
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	#include <worldpos_vertex>
	#include <fog_vertex>
}`,VA=`uniform vec3 diffuse;
uniform float opacity;
#include <common>
#include <color_pars_fragment>
#include <map_particle_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	vec3 outgoingLight = vec3( 0.0 );
	#include <logdepthbuf_fragment>
	#include <map_particle_fragment>
	#include <color_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	outgoingLight = diffuseColor.rgb;
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
}`,WA=`#include <common>
#include <batching_pars_vertex>
#include <fog_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <shadowmap_pars_vertex>
void main() {
	#include <batching_vertex>
	#include <beginnormal_vertex>
	#include <morphinstance_vertex>
	#include <morphnormal_vertex>
	#include <skinbase_vertex>
	#include <skinnormal_vertex>
	#include <defaultnormal_vertex>
	#include <begin_vertex>
	#include <morphtarget_vertex>
	#include <skinning_vertex>
	#include <project_vertex>
	#include <logdepthbuf_vertex>
	#include <worldpos_vertex>
	#include <shadowmap_vertex>
	#include <fog_vertex>
}`,qA=`uniform vec3 color;
uniform float opacity;
#include <common>
#include <fog_pars_fragment>
#include <bsdfs>
#include <lights_pars_begin>
#include <logdepthbuf_pars_fragment>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>
void main() {
	#include <logdepthbuf_fragment>
	gl_FragColor = vec4( color, opacity * ( 1.0 - getShadowMask() ) );
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
	#include <premultiplied_alpha_fragment>
}`,XA=`uniform float rotation;
uniform vec2 center;
#include <common>
#include <uv_pars_vertex>
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
	#include <uv_vertex>
	vec4 mvPosition = modelViewMatrix[ 3 ];
	vec2 scale = vec2( length( modelMatrix[ 0 ].xyz ), length( modelMatrix[ 1 ].xyz ) );
	#ifndef USE_SIZEATTENUATION
		bool isPerspective = isPerspectiveMatrix( projectionMatrix );
		if ( isPerspective ) scale *= - mvPosition.z;
	#endif
	vec2 alignedPosition = ( position.xy - ( center - vec2( 0.5 ) ) ) * scale;
	vec2 rotatedPosition;
	rotatedPosition.x = cos( rotation ) * alignedPosition.x - sin( rotation ) * alignedPosition.y;
	rotatedPosition.y = sin( rotation ) * alignedPosition.x + cos( rotation ) * alignedPosition.y;
	mvPosition.xy += rotatedPosition;
	gl_Position = projectionMatrix * mvPosition;
	#include <logdepthbuf_vertex>
	#include <clipping_planes_vertex>
	#include <fog_vertex>
}`,YA=`uniform vec3 diffuse;
uniform float opacity;
#include <common>
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphamap_pars_fragment>
#include <alphatest_pars_fragment>
#include <alphahash_pars_fragment>
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
	vec4 diffuseColor = vec4( diffuse, opacity );
	#include <clipping_planes_fragment>
	vec3 outgoingLight = vec3( 0.0 );
	#include <logdepthbuf_fragment>
	#include <map_fragment>
	#include <alphamap_fragment>
	#include <alphatest_fragment>
	#include <alphahash_fragment>
	outgoingLight = diffuseColor.rgb;
	#include <opaque_fragment>
	#include <tonemapping_fragment>
	#include <colorspace_fragment>
	#include <fog_fragment>
}`,We={alphahash_fragment:mb,alphahash_pars_fragment:gb,alphamap_fragment:xb,alphamap_pars_fragment:_b,alphatest_fragment:Sb,alphatest_pars_fragment:yb,aomap_fragment:vb,aomap_pars_fragment:Mb,batching_pars_vertex:bb,batching_vertex:Lb,begin_vertex:Ab,beginnormal_vertex:Ib,bsdfs:wb,iridescence_fragment:Tb,bumpmap_pars_fragment:Cb,clipping_planes_fragment:Eb,clipping_planes_pars_fragment:Rb,clipping_planes_pars_vertex:Pb,clipping_planes_vertex:Db,color_fragment:Fb,color_pars_fragment:Ob,color_pars_vertex:Nb,color_vertex:Ub,common:Bb,defaultnormal_vertex:kb,displacementmap_pars_vertex:Hb,displacementmap_vertex:zb,emissivemap_fragment:Gb,emissivemap_pars_fragment:Vb,colorspace_fragment:Wb,colorspace_pars_fragment:qb,envmap_fragment:Xb,envmap_common_pars_fragment:Yb,envmap_pars_fragment:Kb,envmap_pars_vertex:Zb,envmap_physical_pars_fragment:rL,envmap_vertex:Jb,fog_vertex:$b,fog_pars_vertex:jb,fog_fragment:Qb,fog_pars_fragment:eL,gradientmap_pars_fragment:tL,lightmap_pars_fragment:nL,lights_lambert_fragment:aL,lights_lambert_pars_fragment:iL,lights_pars_begin:sL,lights_toon_fragment:oL,lights_toon_pars_fragment:lL,lights_phong_fragment:uL,lights_phong_pars_fragment:cL,lights_physical_fragment:dL,lights_physical_pars_fragment:fL,lights_fragment_begin:hL,lights_fragment_maps:pL,lights_fragment_end:mL,lightprobes_pars_fragment:gL,logdepthbuf_fragment:xL,logdepthbuf_pars_fragment:_L,logdepthbuf_pars_vertex:SL,logdepthbuf_vertex:yL,map_fragment:vL,map_pars_fragment:ML,map_particle_fragment:bL,map_particle_pars_fragment:LL,metalnessmap_fragment:AL,metalnessmap_pars_fragment:IL,morphinstance_vertex:wL,morphcolor_vertex:TL,morphnormal_vertex:CL,morphtarget_pars_vertex:EL,morphtarget_vertex:RL,normal_fragment_begin:PL,normal_fragment_maps:DL,normal_pars_fragment:FL,normal_pars_vertex:OL,normal_vertex:NL,normalmap_pars_fragment:UL,clearcoat_normal_fragment_begin:BL,clearcoat_normal_fragment_maps:kL,clearcoat_pars_fragment:HL,iridescence_pars_fragment:zL,opaque_fragment:GL,packing:VL,premultiplied_alpha_fragment:WL,project_vertex:qL,dithering_fragment:XL,dithering_pars_fragment:YL,roughnessmap_fragment:KL,roughnessmap_pars_fragment:ZL,shadowmap_pars_fragment:JL,shadowmap_pars_vertex:$L,shadowmap_vertex:jL,shadowmask_pars_fragment:QL,skinbase_vertex:eA,skinning_pars_vertex:tA,skinning_vertex:nA,skinnormal_vertex:aA,specularmap_fragment:iA,specularmap_pars_fragment:sA,tonemapping_fragment:rA,tonemapping_pars_fragment:oA,transmission_fragment:lA,transmission_pars_fragment:uA,uv_pars_fragment:cA,uv_pars_vertex:dA,uv_vertex:fA,worldpos_vertex:hA,background_vert:pA,background_frag:mA,backgroundCube_vert:gA,backgroundCube_frag:xA,cube_vert:_A,cube_frag:SA,depth_vert:yA,depth_frag:vA,distance_vert:MA,distance_frag:bA,equirect_vert:LA,equirect_frag:AA,linedashed_vert:IA,linedashed_frag:wA,meshbasic_vert:TA,meshbasic_frag:CA,meshlambert_vert:EA,meshlambert_frag:RA,meshmatcap_vert:PA,meshmatcap_frag:DA,meshnormal_vert:FA,meshnormal_frag:OA,meshphong_vert:NA,meshphong_frag:UA,meshphysical_vert:BA,meshphysical_frag:kA,meshtoon_vert:HA,meshtoon_frag:zA,points_vert:GA,points_frag:VA,shadow_vert:WA,shadow_frag:qA,sprite_vert:XA,sprite_frag:YA},Yo=class extends In{constructor(e=1,t={}){super(e,e,t),this.isWebGLCubeRenderTarget=!0;let n={width:e,height:e,depth:1},i=[n,n,n,n,n,n];this.texture=new po(i),this._setTextureOptions(t),this.texture.isRenderTargetTexture=!0}fromEquirectangularTexture(e,t){this.texture.type=t.type,this.texture.colorSpace=t.colorSpace,this.texture.generateMipmaps=t.generateMipmaps,this.texture.minFilter=t.minFilter,this.texture.magFilter=t.magFilter;let n={uniforms:{tEquirect:{value:null}},vertexShader:`

				varying vec3 vWorldDirection;

				vec3 transformDirection( in vec3 dir, in mat4 matrix ) {

					return normalize( ( matrix * vec4( dir, 0.0 ) ).xyz );

				}

				void main() {

					vWorldDirection = transformDirection( position, modelMatrix );

					#include <begin_vertex>
					#include <project_vertex>

				}
			`,fragmentShader:`

				uniform sampler2D tEquirect;

				varying vec3 vWorldDirection;

				#include <common>

				void main() {

					vec3 direction = normalize( vWorldDirection );

					vec2 sampleUV = equirectUv( direction );

					gl_FragColor = texture2D( tEquirect, sampleUV );

				}
			`},i=new da(5,5,5),s=new fa({name:"CubemapFromEquirect",uniforms:ns(n.uniforms),vertexShader:n.vertexShader,fragmentShader:n.fragmentShader,side:pn,blending:Qi});s.uniforms.tEquirect.value=t;let r=new ct(i,s),o=t.minFilter;return t.minFilter===xa&&(t.minFilter=zt),new cr(1,10,this).update(e,r),t.minFilter=o,r.geometry.dispose(),r.material.dispose(),this}clear(e,t=!0,n=!0,i=!0){let s=e.getRenderTarget();for(let r=0;r<6;r++)e.setRenderTarget(this,r),e.clear(t,n,i);e.setRenderTarget(s)}},Yc=class{constructor(e,t){this._renderer=e,this._name=t,this._cubeCamera=new cr(1,10,null),this._boxMesh=new ct(new da(5,5,5),null),this._cubemapMaterial=null,this._equirectMaterial=null}fromTexture(e,t){let n;return e.mapping===Ga||e.mapping===pi?(this._cubemapMaterial===null&&(this._cubemapMaterial=x0(this._name)),n=this._cubemapMaterial,n.uniforms.flipEnvMap.value=e.isRenderTargetTexture===!1?-1:1):(this._equirectMaterial===null&&(this._equirectMaterial=g0(this._name)),n=this._equirectMaterial),n.uniforms.envMap.value=e,this.render(t,0,n),t}render(e,t,n){let i=this._boxMesh,s=this._cubeCamera;i.material=n,s.renderTarget=e,s.activeMipmapLevel=t;let r=e.width>>t;e.viewport.set(0,0,r,r),s.update(this._renderer,i),e.viewport.set(0,0,e.width,e.height)}compileCubemapShader(){this._cubemapMaterial===null&&(this._cubemapMaterial=x0(this._name),this._compileMaterial(this._cubemapMaterial))}compileEquirectangularShader(){this._equirectMaterial===null&&(this._equirectMaterial=g0(this._name),this._compileMaterial(this._equirectMaterial))}dispose(){this._cubemapMaterial!==null&&this._cubemapMaterial.dispose(),this._equirectMaterial!==null&&this._equirectMaterial.dispose(),this._boxMesh.geometry.dispose()}_compileMaterial(e){this._boxMesh.material=e,this._renderer.compile(this._boxMesh,this._cubeCamera.children[0])}};function Kc(a,e,t){return new Yo(a,{minFilter:xa,generateMipmaps:e,type:na,colorSpace:dn,depthBuffer:t})}function xr(a,e,t){return new fa({name:a,uniforms:e,vertexShader:We.cube_vert,fragmentShader:t,side:pn,blending:Qi,depthTest:!1,depthWrite:!1})}function g0(a){return xr(a+"EquirectangularToCubemap",{envMap:{value:null}},`

		varying vec3 vWorldDirection;

		uniform sampler2D envMap;

		#include <common>

		void main() {

			// Average four subpixel samples to preserve small, bright features.
			vec3 direction = normalize( vWorldDirection );
			vec3 dx = dFdx( direction ) * 0.25;
			vec3 dy = dFdy( direction ) * 0.25;

			vec3 color = textureLod( envMap, equirectUv( normalize( direction - dx - dy ) ), 0.0 ).rgb;
			color += textureLod( envMap, equirectUv( normalize( direction + dx - dy ) ), 0.0 ).rgb;
			color += textureLod( envMap, equirectUv( normalize( direction - dx + dy ) ), 0.0 ).rgb;
			color += textureLod( envMap, equirectUv( normalize( direction + dx + dy ) ), 0.0 ).rgb;
			gl_FragColor = vec4( color * 0.25, 1.0 );

		}
	`)}function x0(a){return xr(a+"CubemapToCubemap",{envMap:{value:null},flipEnvMap:{value:-1}},`

		varying vec3 vWorldDirection;

		uniform samplerCube envMap;
		uniform float flipEnvMap;

		void main() {

			gl_FragColor = vec4( textureLod( envMap, vec3( flipEnvMap * vWorldDirection.x, vWorldDirection.yz ), 0.0 ).rgb, 1.0 );

		}
	`)}var KA=256,_0=256,ZA=512,gp=class{constructor(e){this._cubeMapGenerator=new Yc(e,"BackgroundBlur"),this._sourceTarget=null,this._blurMaterial=null}fromTexture(e,t,n=null){let i=t*9-1,s=(i<0?Math.max(i+1,0):Math.pow(2,i))/64,r=Math.min(Math.max(Wo(6/s),16),KA),o=Math.min(2*r,_0),l=2/o,u=2/r,c=Math.max(Math.sqrt(Math.max(s*s-u*u/3-l*l/6,0)),.25*u);n!==null&&n.width!==r&&(n.dispose(),n=null),n===null&&(n=Kc(r,!1,!1),n.texture.minFilter=zt);let d=this._getSourceTarget(e);this._blurMaterial===null&&(this._blurMaterial=JA());let f=this._blurMaterial.uniforms;return f.envMap.value=d.texture,f.falloff.value=-.5/(c*c),f.level.value=Math.log2(d.width/o),f.sourceSize.value=o,f.radius.value=r>16?Math.ceil(4*c/l):0,this._cubeMapGenerator.render(n,0,this._blurMaterial),n}dispose(){this._sourceTarget!==null&&this._sourceTarget.dispose(),this._blurMaterial!==null&&this._blurMaterial.dispose(),this._cubeMapGenerator.dispose()}_getSourceTarget(e){let t=e.image,i=e.mapping===Ga||e.mapping===pi?t[0].width||t[0].image.width:t.width/8,s=Math.min(Math.max(Wo(i),_0),ZA);return this._sourceTarget!==null&&this._sourceTarget.width!==s&&(this._sourceTarget.dispose(),this._sourceTarget=null),this._sourceTarget===null&&(this._sourceTarget=Kc(s,!0,!1)),this._cubeMapGenerator.fromTexture(e,this._sourceTarget),this._sourceTarget}};function JA(){return xr("BackgroundBlur",{envMap:{value:null},falloff:{value:0},level:{value:0},sourceSize:{value:0},radius:{value:0}},`

		#include <common>

		uniform samplerCube envMap;
		uniform float falloff;
		uniform float level;
		uniform int sourceSize;
		uniform int radius;

		varying vec3 vWorldDirection;

		// The texels of a cube map get smaller towards the edges of a face.
		// Taps read a coarser level there, so that they do not skip texels.
		vec3 sampleSource( vec3 tap ) {

			vec3 a = abs( tap );

			float m = max( a.x, max( a.y, a.z ) );

			return textureLod( envMap, tap, m < 1.0 ? level - 2.0 * log2( m ) : level ).rgb;

		}

		void main() {

			vec3 direction = normalize( vWorldDirection );
			float spacing = 2.0 / float( sourceSize );
			vec3 color = vec3( 0.0 );
			float weightSum = 0.0;

			if ( radius > 0 ) {

				vec3 up = abs( direction.z ) < 0.999 ? vec3( 0.0, 0.0, 1.0 ) : vec3( 1.0, 0.0, 0.0 );
				vec3 tangent = normalize( cross( up, direction ) );
				vec3 bitangent = cross( direction, tangent );

				// Weight tangent-plane taps by angular Gaussian and solid angle.
				// Uniform bounds prevent loop unrolling.
				int radius2 = radius * radius;

				for ( int i = - radius; i <= radius; i ++ ) {

					int jMax = int( sqrt( float( radius2 - i * i ) + 0.5 ) );
					float ox = float( i ) * spacing;
					vec3 row = direction + ox * tangent;

					for ( int j = 0; j <= jMax; j ++ ) {

						float oy = float( j ) * spacing;
						float r2 = ox * ox + oy * oy;
						float theta = atan( sqrt( r2 ) );
						float invR = inversesqrt( 1.0 + r2 );
						float weight = exp( falloff * theta * theta ) * invR * invR * invR;
						vec3 dy = oy * bitangent;

						color += weight * sampleSource( row + dy );
						weightSum += weight;

						// Mirrored taps share Gaussian and solid angle weights.
						if ( j > 0 ) {

							color += weight * sampleSource( row - dy );
							weightSum += weight;

						}

					}

				}

			} else {

				// Wide blurs pair every texel of the source with its antipode.
				for ( int axis = 0; axis < 3; axis ++ ) {

					for ( int y = 0; y < sourceSize; y ++ ) {

						for ( int x = 0; x < sourceSize; x ++ ) {

							vec2 st = ( vec2( float( x ), float( y ) ) + 0.5 ) * spacing - 1.0;

							vec3 d = axis == 0 ? vec3( 1.0, st ) : axis == 1 ? vec3( st.x, 1.0, st.y ) : vec3( st, 1.0 );
							float r2 = dot( d, d );
							float solidAngle = inversesqrt( r2 * r2 * r2 );
							float theta = acos( clamp( dot( direction, d * inversesqrt( r2 ) ), - 1.0, 1.0 ) );
							float weight = exp( falloff * theta * theta ) * solidAngle;

							color += weight * textureLod( envMap, d, level ).rgb;
							weightSum += weight;

							theta = PI - theta;
							weight = exp( falloff * theta * theta ) * solidAngle;

							color += weight * textureLod( envMap, - d, level ).rgb;
							weightSum += weight;

						}

					}

				}

			}

			gl_FragColor = vec4( color / weightSum, 1.0 );

		}
	`)}var he={common:{diffuse:{value:new we(16777215)},opacity:{value:1},map:{value:null},mapTransform:{value:new Ne},alphaMap:{value:null},alphaMapTransform:{value:new Ne},alphaTest:{value:0}},specularmap:{specularMap:{value:null},specularMapTransform:{value:new Ne}},envmap:{envMap:{value:null},envMapRotation:{value:new Ne},reflectivity:{value:1},ior:{value:1.5},refractionRatio:{value:.98},dfgLUT:{value:null}},aomap:{aoMap:{value:null},aoMapIntensity:{value:1},aoMapTransform:{value:new Ne}},lightmap:{lightMap:{value:null},lightMapIntensity:{value:1},lightMapTransform:{value:new Ne}},bumpmap:{bumpMap:{value:null},bumpMapTransform:{value:new Ne},bumpScale:{value:1}},normalmap:{normalMap:{value:null},normalMapTransform:{value:new Ne},normalScale:{value:new _e(1,1)}},displacementmap:{displacementMap:{value:null},displacementMapTransform:{value:new Ne},displacementScale:{value:1},displacementBias:{value:0}},emissivemap:{emissiveMap:{value:null},emissiveMapTransform:{value:new Ne}},metalnessmap:{metalnessMap:{value:null},metalnessMapTransform:{value:new Ne}},roughnessmap:{roughnessMap:{value:null},roughnessMapTransform:{value:new Ne}},gradientmap:{gradientMap:{value:null}},fog:{fogDensity:{value:25e-5},fogNear:{value:1},fogFar:{value:2e3},fogColor:{value:new we(16777215)}},lights:{ambientLightColor:{value:[]},sunLights:{value:[],properties:{direction:{},color:{}}},sunLightShadows:{value:[],properties:{shadowIntensity:1,shadowBias:{},shadowNormalBias:{},shadowRadius:{},shadowMapSize:{}}},sunShadowMatrix:{value:[]},sunShadowCascade:{value:[]},directionalLights:{value:[],properties:{direction:{},color:{}}},directionalLightShadows:{value:[],properties:{shadowIntensity:1,shadowBias:{},shadowNormalBias:{},shadowRadius:{},shadowMapSize:{}}},directionalShadowMatrix:{value:[]},spotLights:{value:[],properties:{color:{},position:{},direction:{},distance:{},coneCos:{},penumbraCos:{},decay:{}}},spotLightShadows:{value:[],properties:{shadowIntensity:1,shadowBias:{},shadowNormalBias:{},shadowRadius:{},shadowMapSize:{}}},spotLightMap:{value:[]},spotLightMatrix:{value:[]},pointLights:{value:[],properties:{color:{},position:{},decay:{},distance:{}}},pointLightShadows:{value:[],properties:{shadowIntensity:1,shadowBias:{},shadowNormalBias:{},shadowRadius:{},shadowMapSize:{},shadowCameraNear:{},shadowCameraFar:{}}},pointShadowMatrix:{value:[]},hemisphereLights:{value:[],properties:{direction:{},skyColor:{},groundColor:{}}},rectAreaLights:{value:[],properties:{color:{},position:{},width:{},height:{}}},ltc_1:{value:null},ltc_2:{value:null},probesSH:{value:[]},probesMin:{value:[]},probesMax:{value:[]},probesResolution:{value:[]},probesIntensity:{value:[]}},points:{diffuse:{value:new we(16777215)},opacity:{value:1},size:{value:1},scale:{value:1},map:{value:null},alphaMap:{value:null},alphaMapTransform:{value:new Ne},alphaTest:{value:0},uvTransform:{value:new Ne}},sprite:{diffuse:{value:new we(16777215)},opacity:{value:1},center:{value:new _e(.5,.5)},rotation:{value:0},map:{value:null},mapTransform:{value:new Ne},alphaMap:{value:null},alphaMapTransform:{value:new Ne},alphaTest:{value:0}}},va={basic:{uniforms:on([he.common,he.specularmap,he.envmap,he.aomap,he.lightmap,he.fog]),vertexShader:We.meshbasic_vert,fragmentShader:We.meshbasic_frag},lambert:{uniforms:on([he.common,he.specularmap,he.envmap,he.aomap,he.lightmap,he.emissivemap,he.bumpmap,he.normalmap,he.displacementmap,he.fog,he.lights,{emissive:{value:new we(0)},envMapIntensity:{value:1}}]),vertexShader:We.meshlambert_vert,fragmentShader:We.meshlambert_frag},phong:{uniforms:on([he.common,he.specularmap,he.envmap,he.aomap,he.lightmap,he.emissivemap,he.bumpmap,he.normalmap,he.displacementmap,he.fog,he.lights,{emissive:{value:new we(0)},specular:{value:new we(1118481)},shininess:{value:30},envMapIntensity:{value:1}}]),vertexShader:We.meshphong_vert,fragmentShader:We.meshphong_frag},standard:{uniforms:on([he.common,he.envmap,he.aomap,he.lightmap,he.emissivemap,he.bumpmap,he.normalmap,he.displacementmap,he.roughnessmap,he.metalnessmap,he.fog,he.lights,{emissive:{value:new we(0)},roughness:{value:1},metalness:{value:0},envMapIntensity:{value:1}}]),vertexShader:We.meshphysical_vert,fragmentShader:We.meshphysical_frag},toon:{uniforms:on([he.common,he.aomap,he.lightmap,he.emissivemap,he.bumpmap,he.normalmap,he.displacementmap,he.gradientmap,he.fog,he.lights,{emissive:{value:new we(0)}}]),vertexShader:We.meshtoon_vert,fragmentShader:We.meshtoon_frag},matcap:{uniforms:on([he.common,he.bumpmap,he.normalmap,he.displacementmap,he.fog,{matcap:{value:null}}]),vertexShader:We.meshmatcap_vert,fragmentShader:We.meshmatcap_frag},points:{uniforms:on([he.points,he.fog]),vertexShader:We.points_vert,fragmentShader:We.points_frag},dashed:{uniforms:on([he.common,he.fog,{scale:{value:1},dashSize:{value:1},totalSize:{value:2}}]),vertexShader:We.linedashed_vert,fragmentShader:We.linedashed_frag},depth:{uniforms:on([he.common,he.displacementmap]),vertexShader:We.depth_vert,fragmentShader:We.depth_frag},normal:{uniforms:on([he.common,he.bumpmap,he.normalmap,he.displacementmap,{opacity:{value:1}}]),vertexShader:We.meshnormal_vert,fragmentShader:We.meshnormal_frag},sprite:{uniforms:on([he.sprite,he.fog]),vertexShader:We.sprite_vert,fragmentShader:We.sprite_frag},background:{uniforms:{uvTransform:{value:new Ne},t2D:{value:null},backgroundIntensity:{value:1}},vertexShader:We.background_vert,fragmentShader:We.background_frag},backgroundCube:{uniforms:{envMap:{value:null},backgroundBlurriness:{value:0},backgroundIntensity:{value:1},backgroundRotation:{value:new Ne}},vertexShader:We.backgroundCube_vert,fragmentShader:We.backgroundCube_frag},cube:{uniforms:{tCube:{value:null},tFlip:{value:-1},opacity:{value:1}},vertexShader:We.cube_vert,fragmentShader:We.cube_frag},equirect:{uniforms:{tEquirect:{value:null}},vertexShader:We.equirect_vert,fragmentShader:We.equirect_frag},distance:{uniforms:on([he.common,he.displacementmap,{referencePosition:{value:new T},nearDistance:{value:1},farDistance:{value:1e3}}]),vertexShader:We.distance_vert,fragmentShader:We.distance_frag},shadow:{uniforms:on([he.lights,he.fog,{color:{value:new we(0)},opacity:{value:1}}]),vertexShader:We.shadow_vert,fragmentShader:We.shadow_frag}};va.physical={uniforms:on([va.standard.uniforms,{clearcoat:{value:0},clearcoatMap:{value:null},clearcoatMapTransform:{value:new Ne},clearcoatNormalMap:{value:null},clearcoatNormalMapTransform:{value:new Ne},clearcoatNormalScale:{value:new _e(1,1)},clearcoatRoughness:{value:0},clearcoatRoughnessMap:{value:null},clearcoatRoughnessMapTransform:{value:new Ne},diffuseRoughness:{value:0},diffuseRoughnessMap:{value:null},diffuseRoughnessMapTransform:{value:new Ne},dispersion:{value:0},retroreflectivity:{value:0},iridescence:{value:0},iridescenceMap:{value:null},iridescenceMapTransform:{value:new Ne},iridescenceIOR:{value:1.3},iridescenceThicknessMinimum:{value:100},iridescenceThicknessMaximum:{value:400},iridescenceThicknessMap:{value:null},iridescenceThicknessMapTransform:{value:new Ne},sheen:{value:0},sheenColor:{value:new we(0)},sheenColorMap:{value:null},sheenColorMapTransform:{value:new Ne},sheenRoughness:{value:1},sheenRoughnessMap:{value:null},sheenRoughnessMapTransform:{value:new Ne},transmission:{value:0},transmissionMap:{value:null},transmissionMapTransform:{value:new Ne},transmissionSamplerSize:{value:new _e},transmissionSamplerMap:{value:null},thickness:{value:0},thicknessMap:{value:null},thicknessMapTransform:{value:new Ne},attenuationDistance:{value:0},attenuationColor:{value:new we(0)},specularColor:{value:new we(1,1,1)},specularColorMap:{value:null},specularColorMapTransform:{value:new Ne},specularIntensity:{value:1},specularIntensityMap:{value:null},specularIntensityMapTransform:{value:new Ne},anisotropyVector:{value:new _e},anisotropyMap:{value:null},anisotropyMapTransform:{value:new Ne}}]),vertexShader:We.meshphysical_vert,fragmentShader:We.meshphysical_frag};var qc={r:0,b:0,g:0},$A=new Oe,B0=new Ne;B0.set(-1,0,0,0,1,0,0,0,1);function jA(a,e,t,n,i,s){let r=new we(0),o=i===!0?0:1,l,u,c=null,d=0,f=null,h=new WeakMap,m=null;function _(w){let L=w.isScene===!0?w.background:null;if(L&&L.isTexture){let x=L.mapping;(x===Ga||x===pi||x===Do||x===Fo)&&w.backgroundBlurriness>0&&L.isPMREMTexture===!1?L=g(w):L=e.get(L)}return L}function g(w){let L=w.background,x=h.get(w);x===void 0&&(x={texture:null,version:0,blurriness:0,renderTarget:null,onTextureDispose:function(){x.texture.removeEventListener("dispose",x.onTextureDispose),x.texture=null,x.renderTarget.dispose(),x.renderTarget=null}},h.set(w,x));let M=w.backgroundBlurriness;if(x.texture!==L||x.version!==L.pmremVersion||x.blurriness!==M){let F=L.image;if(!(F&&(L.isCubeTexture===!0?F.length===6&&F.includes(void 0)===!1:F.height>0)))return null;m===null&&(m=new gp(a)),x.renderTarget=m.fromTexture(L,M,x.renderTarget),x.texture!==L&&(x.texture!==null&&x.texture.removeEventListener("dispose",x.onTextureDispose),L.addEventListener("dispose",x.onTextureDispose),x.texture=L),x.version=L.pmremVersion,x.blurriness=M}return x.renderTarget.texture}function p(w){let L=!1,x=_(w);x===null?I(r,o):x&&x.isColor&&(I(x,1),L=!0);let M=a.xr.getEnvironmentBlendMode();M==="additive"?t.buffers.color.setClear(0,0,0,1,s):M==="alpha-blend"&&t.buffers.color.setClear(0,0,0,0,s),(a.autoClear||L)&&(t.buffers.depth.setTest(!0),t.buffers.depth.setMask(!0),t.buffers.color.setMask(!0),a.clear(a.autoClearColor,a.autoClearDepth,a.autoClearStencil))}function S(w,L){let x=_(L);x&&x.isCubeTexture?(u===void 0&&(u=new ct(new da(1,1,1),new fa({name:"BackgroundCubeMaterial",uniforms:ns(va.backgroundCube.uniforms),vertexShader:va.backgroundCube.vertexShader,fragmentShader:va.backgroundCube.fragmentShader,side:pn,depthTest:!1,depthWrite:!1,fog:!1,allowOverride:!1})),u.geometry.deleteAttribute("normal"),u.geometry.deleteAttribute("uv"),u.onBeforeRender=function(M,F,C){this.matrixWorld.copyPosition(C.matrixWorld)},Object.defineProperty(u.material,"envMap",{get:function(){return this.uniforms.envMap.value}}),n.update(u)),u.material.uniforms.envMap.value=x,u.material.uniforms.backgroundBlurriness.value=L.backgroundBlurriness,u.material.uniforms.backgroundIntensity.value=L.backgroundIntensity,u.material.uniforms.backgroundRotation.value.setFromMatrix4($A.makeRotationFromEuler(L.backgroundRotation)).transpose(),x.isRenderTargetTexture===!1&&u.material.uniforms.backgroundRotation.value.premultiply(B0),u.material.toneMapped=qe.getTransfer(x.colorSpace)!==nt,(c!==x||d!==x.version||f!==a.toneMapping)&&(u.material.needsUpdate=!0,c=x,d=x.version,f=a.toneMapping),u.layers.enableAll(),w.unshift(u,u.geometry,u.material,0,0,null)):x&&x.isTexture&&(l===void 0&&(l=new ct(new Bn(2,2),new fa({name:"BackgroundMaterial",uniforms:ns(va.background.uniforms),vertexShader:va.background.vertexShader,fragmentShader:va.background.fragmentShader,side:ma,depthTest:!1,depthWrite:!1,fog:!1,allowOverride:!1})),l.geometry.deleteAttribute("normal"),Object.defineProperty(l.material,"map",{get:function(){return this.uniforms.t2D.value}}),n.update(l)),l.material.uniforms.t2D.value=x,l.material.uniforms.backgroundIntensity.value=L.backgroundIntensity,l.material.toneMapped=qe.getTransfer(x.colorSpace)!==nt,x.matrixAutoUpdate===!0&&x.updateMatrix(),l.material.uniforms.uvTransform.value.copy(x.matrix),(c!==x||d!==x.version||f!==a.toneMapping)&&(l.material.needsUpdate=!0,c=x,d=x.version,f=a.toneMapping),l.layers.enableAll(),w.unshift(l,l.geometry,l.material,0,0,null))}function I(w,L){w.getRGB(qc,cp(a)),t.buffers.color.setClear(qc.r,qc.g,qc.b,L,s)}function b(){u!==void 0&&(u.geometry.dispose(),u.material.dispose(),u=void 0),l!==void 0&&(l.geometry.dispose(),l.material.dispose(),l=void 0),h=new WeakMap,m!==null&&(m.dispose(),m=null)}return{getClearColor:function(){return r},setClearColor:function(w,L=1){r.set(w),o=L,I(r,o)},getClearAlpha:function(){return o},setClearAlpha:function(w){o=w,I(r,o)},render:p,addToRenderList:S,dispose:b}}function QA(a,e){let t=a.getParameter(a.MAX_VERTEX_ATTRIBS),n={},i=f(null),s=i,r=!1;function o(N,U,D,H,W){let J=!1,V=d(N,H,D,U);s!==V&&(s=V,u(s.object)),J=h(N,H,D,W),J&&m(N,H,D,W),W!==null&&e.update(W,a.ELEMENT_ARRAY_BUFFER),(J||r)&&(r=!1,b(N,U,D,H),W!==null&&a.bindBuffer(a.ELEMENT_ARRAY_BUFFER,e.get(W).buffer))}function l(){return a.createVertexArray()}function u(N){return a.bindVertexArray(N)}function c(N){return a.deleteVertexArray(N)}function d(N,U,D,H){let W=H.wireframe===!0,J=n[U.id];J===void 0&&(J={},n[U.id]=J);let V=N.isInstancedMesh===!0?N.id:0,j=J[V];j===void 0&&(j={},J[V]=j);let q=j[D.id];q===void 0&&(q={},j[D.id]=q);let Q=q[W];return Q===void 0&&(Q=f(l()),q[W]=Q),Q}function f(N){let U=[],D=[],H=[];for(let W=0;W<t;W++)U[W]=0,D[W]=0,H[W]=0;return{geometry:null,program:null,wireframe:!1,newAttributes:U,enabledAttributes:D,attributeDivisors:H,object:N,attributes:{},index:null}}function h(N,U,D,H){let W=s.attributes,J=U.attributes,V=0,j=D.getAttributes();for(let q in j)if(j[q].location>=0){let xe=W[q],ye=J[q];if(ye===void 0&&(q==="instanceMatrix"&&N.instanceMatrix&&(ye=N.instanceMatrix),q==="instanceColor"&&N.instanceColor&&(ye=N.instanceColor)),xe===void 0||xe.attribute!==ye||ye&&xe.data!==ye.data)return!0;V++}return s.attributesNum!==V||s.index!==H}function m(N,U,D,H){let W={},J=U.attributes,V=0,j=D.getAttributes();for(let q in j)if(j[q].location>=0){let xe=J[q];xe===void 0&&(q==="instanceMatrix"&&N.instanceMatrix&&(xe=N.instanceMatrix),q==="instanceColor"&&N.instanceColor&&(xe=N.instanceColor));let ye={};ye.attribute=xe,xe&&xe.data&&(ye.data=xe.data),W[q]=ye,V++}s.attributes=W,s.attributesNum=V,s.index=H}function _(){let N=s.newAttributes;for(let U=0,D=N.length;U<D;U++)N[U]=0}function g(N){p(N,0)}function p(N,U){let D=s.newAttributes,H=s.enabledAttributes,W=s.attributeDivisors;D[N]=1,H[N]===0&&(a.enableVertexAttribArray(N),H[N]=1),W[N]!==U&&(a.vertexAttribDivisor(N,U),W[N]=U)}function S(){let N=s.newAttributes,U=s.enabledAttributes;for(let D=0,H=U.length;D<H;D++)U[D]!==N[D]&&(a.disableVertexAttribArray(D),U[D]=0)}function I(N,U,D,H,W,J,V){V===!0?a.vertexAttribIPointer(N,U,D,W,J):a.vertexAttribPointer(N,U,D,H,W,J)}function b(N,U,D,H){_();let W=H.attributes,J=D.getAttributes(),V=U.defaultAttributeValues;for(let j in J){let q=J[j];if(q.location>=0){let Q=W[j];if(Q===void 0&&(j==="instanceMatrix"&&N.instanceMatrix&&(Q=N.instanceMatrix),j==="instanceColor"&&N.instanceColor&&(Q=N.instanceColor)),Q!==void 0){let xe=Q.normalized,ye=Q.itemSize,Ke=e.get(Q);if(Ke===void 0)continue;let Z=Ke.buffer,pe=Ke.type,Me=Ke.bytesPerElement,Ce=pe===a.INT||pe===a.UNSIGNED_INT||Q.gpuType===oc;if(Q.isInterleavedBufferAttribute){let me=Q.data,He=me.isInterleavedBuffer===!0?me.stride:me.itemSize,Ft=Q.offset;if(me.isInstancedInterleavedBuffer||me.isInstancedBufferAttribute){for(let Re=0;Re<q.locationSize;Re++)p(q.location+Re,me.meshPerAttribute);N.isInstancedMesh!==!0&&H._maxInstanceCount===void 0&&(H._maxInstanceCount=me.meshPerAttribute*me.count)}else for(let Re=0;Re<q.locationSize;Re++)g(q.location+Re);a.bindBuffer(a.ARRAY_BUFFER,Z);for(let Re=0;Re<q.locationSize;Re++)I(q.location+Re,ye/q.locationSize,pe,xe,He*Me,(Ft+ye/q.locationSize*Re)*Me,Ce)}else{if(Q.isInstancedBufferAttribute){for(let me=0;me<q.locationSize;me++)p(q.location+me,Q.meshPerAttribute);N.isInstancedMesh!==!0&&H._maxInstanceCount===void 0&&(H._maxInstanceCount=Q.meshPerAttribute*Q.count)}else for(let me=0;me<q.locationSize;me++)g(q.location+me);a.bindBuffer(a.ARRAY_BUFFER,Z);for(let me=0;me<q.locationSize;me++)I(q.location+me,ye/q.locationSize,pe,xe,ye*Me,ye/q.locationSize*me*Me,Ce)}}else if(V!==void 0){let xe=V[j];if(xe!==void 0)switch(xe.length){case 2:a.vertexAttrib2fv(q.location,xe);break;case 3:a.vertexAttrib3fv(q.location,xe);break;case 4:a.vertexAttrib4fv(q.location,xe);break;default:a.vertexAttrib1fv(q.location,xe)}}}}S()}function w(){F();for(let N in n){let U=n[N];for(let D in U){let H=U[D];for(let W in H){let J=H[W];for(let V in J)c(J[V].object),delete J[V];delete H[W]}}delete n[N]}}function L(N){if(n[N.id]===void 0)return;let U=n[N.id];for(let D in U){let H=U[D];for(let W in H){let J=H[W];for(let V in J)c(J[V].object),delete J[V];delete H[W]}}delete n[N.id]}function x(N){for(let U in n){let D=n[U];for(let H in D){let W=D[H];if(W[N.id]===void 0)continue;let J=W[N.id];for(let V in J)c(J[V].object),delete J[V];delete W[N.id]}}}function M(N){for(let U in n){let D=n[U],H=N.isInstancedMesh===!0?N.id:0,W=D[H];if(W!==void 0){for(let J in W){let V=W[J];for(let j in V)c(V[j].object),delete V[j];delete W[J]}delete D[H],Object.keys(D).length===0&&delete n[U]}}}function F(){C(),r=!0,s!==i&&(s=i,u(s.object))}function C(){i.geometry=null,i.program=null,i.wireframe=!1}return{setup:o,reset:F,resetDefaultState:C,dispose:w,releaseStatesOfGeometry:L,releaseStatesOfObject:M,releaseStatesOfProgram:x,initAttributes:_,enableAttribute:g,disableUnusedAttributes:S}}function eI(a,e,t){let n;function i(l){n=l}function s(l,u){a.drawArrays(n,l,u),t.update(u,n,1)}function r(l,u,c){c!==0&&(a.drawArraysInstanced(n,l,u,c),t.update(u,n,c))}function o(l,u,c){if(c===0)return;e.get("WEBGL_multi_draw").multiDrawArraysWEBGL(n,l,0,u,0,c);let f=0;for(let h=0;h<c;h++)f+=u[h];t.update(f,n,1)}this.setMode=i,this.render=s,this.renderInstances=r,this.renderMultiDraw=o}function tI(a,e,t,n){let i;function s(){if(i!==void 0)return i;if(e.has("EXT_texture_filter_anisotropic")===!0){let x=e.get("EXT_texture_filter_anisotropic");i=a.getParameter(x.MAX_TEXTURE_MAX_ANISOTROPY_EXT)}else i=0;return i}function r(x){return!(x!==Hn&&n.convert(x)!==a.getParameter(a.IMPLEMENTATION_COLOR_READ_FORMAT))}function o(x){let M=x===na&&(e.has("EXT_color_buffer_half_float")||e.has("EXT_color_buffer_float"));return!(x!==Sn&&x!==rn&&!M&&n.convert(x)!==a.getParameter(a.IMPLEMENTATION_COLOR_READ_TYPE))}function l(x){if(x==="highp"){if(a.getShaderPrecisionFormat(a.VERTEX_SHADER,a.HIGH_FLOAT).precision>0&&a.getShaderPrecisionFormat(a.FRAGMENT_SHADER,a.HIGH_FLOAT).precision>0)return"highp";x="mediump"}return x==="mediump"&&a.getShaderPrecisionFormat(a.VERTEX_SHADER,a.MEDIUM_FLOAT).precision>0&&a.getShaderPrecisionFormat(a.FRAGMENT_SHADER,a.MEDIUM_FLOAT).precision>0?"mediump":"lowp"}let u=t.precision!==void 0?t.precision:"highp",c=l(u);c!==u&&(Se("WebGLRenderer:",u,"not supported, using",c,"instead."),u=c);let d=t.reversedDepthBuffer===!0&&e.has("EXT_clip_control"),f=t.logarithmicDepthBuffer===!0&&d===!1;t.reversedDepthBuffer===!0&&d===!1&&Se("WebGLRenderer: Unable to use reversed depth buffer due to missing EXT_clip_control extension. Fallback to default depth buffer."),t.logarithmicDepthBuffer===!0&&d===!0&&Se("WebGLRenderer: Logarithmic depth buffer is ignored when reversed depth buffer is enabled.");let h=a.getParameter(a.MAX_TEXTURE_IMAGE_UNITS),m=a.getParameter(a.MAX_VERTEX_TEXTURE_IMAGE_UNITS),_=a.getParameter(a.MAX_TEXTURE_SIZE),g=a.getParameter(a.MAX_CUBE_MAP_TEXTURE_SIZE),p=a.getParameter(a.MAX_VERTEX_ATTRIBS),S=a.getParameter(a.MAX_VERTEX_UNIFORM_VECTORS),I=a.getParameter(a.MAX_VARYING_VECTORS),b=a.getParameter(a.MAX_FRAGMENT_UNIFORM_VECTORS),w=a.getParameter(a.MAX_SAMPLES),L=a.getParameter(a.SAMPLES);return{isWebGL2:!0,getMaxAnisotropy:s,getMaxPrecision:l,textureFormatReadable:r,textureTypeReadable:o,precision:u,logarithmicDepthBuffer:f,reversedDepthBuffer:d,maxTextures:h,maxVertexTextures:m,maxTextureSize:_,maxCubemapSize:g,maxAttributes:p,maxVertexUniforms:S,maxVaryings:I,maxFragmentUniforms:b,maxSamples:w,samples:L}}function nI(a){let e=this,t=null,n=0,i=!1,s=!1,r=new jt,o=new Ne,l={value:null,needsUpdate:!1};this.uniform=l,this.numPlanes=0,this.numIntersection=0,this.init=function(d,f){let h=d.length!==0||f||n!==0||i;return i=f,n=d.length,h},this.beginShadows=function(){s=!0,c(null)},this.endShadows=function(){s=!1},this.setGlobalState=function(d,f){t=c(d,f,0)},this.setState=function(d,f,h){let m=d.clippingPlanes,_=d.clipIntersection,g=d.clipShadows,p=a.get(d);if(!i||m===null||m.length===0||s&&!g)s?c(null):u();else{let S=s?0:n,I=S*4,b=p.clippingState||null;l.value=b,b=c(m,f,I,h);for(let w=0;w!==I;++w)b[w]=t[w];p.clippingState=b,this.numIntersection=_?this.numPlanes:0,this.numPlanes+=S}};function u(){l.value!==t&&(l.value=t,l.needsUpdate=n>0),e.numPlanes=n,e.numIntersection=0}function c(d,f,h,m){let _=d!==null?d.length:0,g=null;if(_!==0){if(g=l.value,m!==!0||g===null){let p=h+_*4,S=f.matrixWorldInverse;o.getNormalMatrix(S),(g===null||g.length<p)&&(g=new Float32Array(p));for(let I=0,b=h;I!==_;++I,b+=4)r.copy(d[I]).applyMatrix4(S,o),r.normal.toArray(g,b),g[b+3]=r.constant}l.value=g,l.needsUpdate=!0}return e.numPlanes=_,e.numIntersection=0,g}}var S0=256,aI=3,iI=20,k0=256,H0=16,sI=3,rI=new T,oI=new we,Zc=class a{constructor(e){this._renderer=e,this._cubeSize=0,this._sourceTarget=null,this._cubeMapGenerator=new Yc(e,"PMREM"),this._blurMaterial=null,this._ggxMaterial=null,this._integrationMaterial=null}fromScene(e,t=0,n=.1,i=100,s={}){let{size:r=256,position:o=rI}=s,l=this._renderer;this._setSize(r);let u=this._allocateTarget(),c=this._getSourceTarget(!0);t>0&&(c.texture.mipmapsAutoUpdate=!1);let d=l.autoClear,f=l.autoClearColor,h=l.autoClearDepth,m=l.autoClearStencil,_=e.background;l.autoClear=!0,l.autoClearColor=!0,l.autoClearDepth=!0,l.autoClearStencil=!0,_===null&&(e.background=l.getClearColor(oI));let g=new cr(n,i,c);return g.position.copy(o),g.update(l,e),l.autoClear=d,l.autoClearColor=f,l.autoClearDepth=h,l.autoClearStencil=m,e.background=_,t>0&&(c.texture.mipmapsAutoUpdate=!0,this._blur(u,t)),this._applyPMREM(u),u}fromEquirectangular(e,t=null){return this._fromTexture(e,t)}fromCubemap(e,t=null){return this._fromTexture(e,t)}compileCubemapShader(){this._cubeMapGenerator.compileCubemapShader()}compileEquirectangularShader(){this._cubeMapGenerator.compileEquirectangularShader()}dispose(){this._sourceTarget!==null&&this._sourceTarget.dispose(),this._blurMaterial!==null&&this._blurMaterial.dispose(),this._ggxMaterial!==null&&this._ggxMaterial.dispose(),this._integrationMaterial!==null&&this._integrationMaterial.dispose(),this._cubeMapGenerator.dispose()}static lodToRoughness(e,t){return t>0?1-Math.sqrt(1-e/t):0}_setSize(e){this._cubeSize=Math.max(S0,Wo(e))}_fromTexture(e,t){e.mapping===Ga||e.mapping===pi?this._setSize(e.image.length===0?S0:e.image[0].width||e.image[0].image.width):this._setSize(e.image.width/4);let n=t||this._allocateTarget();return this._cubeMapGenerator.fromTexture(e,this._getSourceTarget()),this._applyPMREM(n),n}_allocateTarget(){let e=this._cubeSize,t=Kc(e,!1,!1),n=Math.log2(e)-aI;for(let i=0;i<=n;i++)t.texture.mipmaps.push({width:e>>i,height:e>>i});return t.texture.name="PMREM",t.texture.isPMREMTexture=!0,t}_getSourceTarget(e=!1){let t=this._cubeSize,n=this._sourceTarget;return(n===null||n.width!==t||e&&n.depthBuffer===!1)&&(n!==null&&n.dispose(),this._sourceTarget=Kc(t,!0,e)),this._sourceTarget}_applyPMREM(e){this._ggxMaterial===null&&(this._ggxMaterial=lI(),this._integrationMaterial=uI());let t=this._cubeSize,n=e.texture.mipmaps.length-1,i=this._ggxMaterial.uniforms;i.envMap.value=this._sourceTarget.texture;let s=this._integrationMaterial.uniforms;s.envMap.value=this._sourceTarget.texture,s.sourceLod.value=Math.log2(t/H0);for(let r=0;r<=n;r++){let o=a.lodToRoughness(r,n);if(r>n-sI)s.roughness.value=o,this._cubeMapGenerator.render(e,r,this._integrationMaterial);else{let l=o>0?Math.log2(t)+.5*Math.log2(6/(k0*Math.pow(o,4)))+.5:0;i.roughness.value=o,i.lodBias.value=l,this._cubeMapGenerator.render(e,r,this._ggxMaterial)}}}_blur(e,t){this._blurMaterial===null&&(this._blurMaterial=cI());let n=this._blurMaterial,i=n.uniforms,s=this._sourceTarget;i.sigma.value=Math.min(t,Math.PI)/Math.SQRT2,i.envMap.value=s.texture,this._cubeMapGenerator.render(e,0,n),i.envMap.value=e.texture,this._cubeMapGenerator.render(s,0,n)}};function lI(){return xr("PMREMGGXConvolution",{envMap:{value:null},roughness:{value:0},lodBias:{value:0}},`

		#define GGX_SAMPLES ${k0}u

		varying vec3 vWorldDirection;

		uniform samplerCube envMap;
		uniform float roughness;
		uniform float lodBias;

		#include <common>

		// Van der Corput radical inverse
		float radicalInverse_VdC( uint bits ) {

			bits = ( bits << 16u ) | ( bits >> 16u );
			bits = ( ( bits & 0x55555555u ) << 1u ) | ( ( bits & 0xAAAAAAAAu ) >> 1u );
			bits = ( ( bits & 0x33333333u ) << 2u ) | ( ( bits & 0xCCCCCCCCu ) >> 2u );
			bits = ( ( bits & 0x0F0F0F0Fu ) << 4u ) | ( ( bits & 0xF0F0F0F0u ) >> 4u );
			bits = ( ( bits & 0x00FF00FFu ) << 8u ) | ( ( bits & 0xFF00FF00u ) >> 8u );
			return float( bits ) * 2.3283064365386963e-10; // / 0x100000000

		}

		// Hammersley sequence
		vec2 hammersley( uint i, uint N ) {

			return vec2( float( i ) / float( N ), radicalInverse_VdC( i ) );

		}

		void main() {

			vec3 N = normalize( vWorldDirection );

			// For very low roughness, just sample the environment directly
			if ( roughness < 0.001 ) {

				gl_FragColor = vec4( textureLod( envMap, N, 0.0 ).rgb, 1.0 );
				return;

			}

			float alpha = roughness * roughness;
			float alpha2 = alpha * alpha;

			// Tangent space basis for VNDF sampling
			vec3 up = abs( N.z ) < 0.999 ? vec3( 0.0, 0.0, 1.0 ) : vec3( 1.0, 0.0, 0.0 );
			vec3 tangent = normalize( cross( up, N ) );
			vec3 bitangent = cross( N, tangent );

			vec3 prefilteredColor = vec3( 0.0 );
			float totalWeight = 0.0;

			for ( uint i = 0u; i < GGX_SAMPLES; i ++ ) {

				vec2 Xi = hammersley( i, GGX_SAMPLES );

				// With V = N, sample the reflected direction directly.
				float invQ = 1.0 / ( 1.0 - Xi.x + alpha2 * Xi.x );
				float NdotL = ( 1.0 - Xi.x - alpha2 * Xi.x ) * invQ;

				if ( NdotL > 0.0 ) {

					float phi = 2.0 * PI * Xi.y;
					float sinTheta = 2.0 * alpha * sqrt( Xi.x * ( 1.0 - Xi.x ) ) * invQ;
					vec3 L = N * NdotL + ( tangent * cos( phi ) + bitangent * sin( phi ) ) * sinTheta;

					// Match the source mip to the sample's solid angle. The terms
					// independent of the sample are precomputed in lodBias.
					float d = alpha2 * invQ;
					float lod = max( log2( d ) + lodBias, 0.0 );

					// Weight by NdotL for the split-sum approximation
					prefilteredColor += textureLod( envMap, L, lod ).rgb * NdotL;
					totalWeight += NdotL;

				}

			}

			gl_FragColor = vec4( prefilteredColor / totalWeight, 1.0 );

		}
	`)}function uI(){return xr("PMREMGGXIntegration",{envMap:{value:null},roughness:{value:0},sourceLod:{value:0},sourceSize:{value:H0}},`

		varying vec3 vWorldDirection;

		uniform samplerCube envMap;
		uniform float roughness;
		uniform float sourceLod;
		uniform int sourceSize;

		void main() {

			vec3 N = normalize( vWorldDirection );

			float alpha = roughness * roughness;
			float alpha2 = alpha * alpha;

			float texelSize = 2.0 / float( sourceSize );

			vec3 prefilteredColor = vec3( 0.0 );
			float totalWeight = 0.0;

			// Pair opposite texels: only the one in N's hemisphere contributes.
			for ( int face = 0; face < 3; face ++ ) {

				for ( int y = 0; y < sourceSize; y ++ ) {

					for ( int x = 0; x < sourceSize; x ++ ) {

						vec2 uv = ( vec2( x, y ) + 0.5 ) * texelSize - 1.0;
						vec3 texelDirection = face == 0 ? vec3( 1.0, uv ) : ( face == 1 ? vec3( uv.x, 1.0, uv.y ) : vec3( uv, 1.0 ) );

						float invDistance = inversesqrt( 1.0 + dot( uv, uv ) );
						float NdotL = dot( N, texelDirection );
						texelDirection *= NdotL < 0.0 ? - 1.0 : 1.0;
						NdotL = abs( NdotL ) * invDistance;

						// With V = N, NdotH squared is ( 1 + NdotL ) / 2. Common factors
						// in the GGX distribution and texel solid angle cancel when normalized.
						float d = 1.0 + alpha2 + ( alpha2 - 1.0 ) * NdotL;
						float weight = NdotL * invDistance * invDistance * invDistance / ( d * d );

						prefilteredColor += textureLod( envMap, texelDirection, sourceLod ).rgb * weight;
						totalWeight += weight;

					}

				}

			}

			gl_FragColor = vec4( prefilteredColor / totalWeight, 1.0 );

		}
	`)}function cI(){return xr("PMREMSphericalGaussianBlur",{envMap:{value:null},sigma:{value:0}},`

		#define SAMPLES ${iI}
		#define GOLDEN_ANGLE 2.39996322973

		varying vec3 vWorldDirection;

		uniform samplerCube envMap;
		uniform float sigma;

		#include <common>

		void main() {

			vec3 outputDirection = normalize( vWorldDirection );

			vec3 up = abs( outputDirection.z ) < 0.999 ? vec3( 0.0, 0.0, 1.0 ) : vec3( 1.0, 0.0, 0.0 );
			vec3 tangent = normalize( cross( up, outputDirection ) );
			vec3 bitangent = cross( outputDirection, tangent );

			// Truncate the kernel at three standard deviations or at the antipode.
			float thetaMax = min( 3.0 * sigma, PI );
			float truncation = 1.0 - exp( - 0.5 * thetaMax * thetaMax / ( sigma * sigma ) );

			vec3 accumColor = vec3( 0.0 );
			float accumWeight = 0.0;

			for ( int i = 0; i < SAMPLES; i ++ ) {

				// Stratified inverse-CDF sampling of the Gaussian, placed on a golden-angle spiral.
				float stratum = ( float( i ) + 0.5 ) / float( SAMPLES );
				float theta = sigma * sqrt( - 2.0 * log( 1.0 - stratum * truncation ) );
				float phi = float( i ) * GOLDEN_ANGLE;

				vec3 offset = cos( phi ) * tangent + sin( phi ) * bitangent;
				vec3 sampleDirection = cos( theta ) * outputDirection + sin( theta ) * offset;

				// Correct the planar sample density to solid angle.
				float weight = sin( theta ) / theta;

				accumColor += weight * textureLod( envMap, sampleDirection, 0.0 ).rgb;
				accumWeight += weight;

			}

			gl_FragColor = vec4( accumColor / accumWeight, 1.0 );

		}
	`)}function dI(a){let e=new WeakMap,t=new WeakMap,n=null;function i(f,h=!1){return f==null?null:h?r(f):s(f)}function s(f){if(f&&f.isTexture){let h=f.mapping;if(h===Do||h===Fo)if(e.has(f)){let m=e.get(f).texture;return o(m,f.mapping)}else{let m=f.image;if(m&&m.height>0){let _=new Yo(m.height);return _.fromEquirectangularTexture(a,f),e.set(f,_),f.addEventListener("dispose",u),o(_.texture,f.mapping)}else return null}}return f}function r(f){if(f&&f.isTexture&&f.isPMREMTexture!==!0){let h=f.mapping,m=h===Do||h===Fo,_=h===Ga||h===pi;if(m||_){let g=t.get(f),p=g!==void 0?g.texture.pmremVersion:0;if(f.isRenderTargetTexture&&f.pmremVersion!==p)return n===null&&(n=new Zc(a)),g=m?n.fromEquirectangular(f,g):n.fromCubemap(f,g),g.texture.pmremVersion=f.pmremVersion,t.set(f,g),g.texture;if(g!==void 0)return g.texture;{let S=f.image;return m&&S&&S.height>0||_&&S&&l(S)?(n===null&&(n=new Zc(a)),g=m?n.fromEquirectangular(f):n.fromCubemap(f),g.texture.pmremVersion=f.pmremVersion,t.set(f,g),f.addEventListener("dispose",c),g.texture):null}}}return f}function o(f,h){return h===Do?f.mapping=Ga:h===Fo&&(f.mapping=pi),f}function l(f){let h=0,m=6;for(let _=0;_<m;_++)f[_]!==void 0&&h++;return h===m}function u(f){let h=f.target;h.removeEventListener("dispose",u);let m=e.get(h);m!==void 0&&(e.delete(h),m.dispose())}function c(f){let h=f.target;h.removeEventListener("dispose",c);let m=t.get(h);m!==void 0&&(t.delete(h),m.dispose())}function d(){e=new WeakMap,t=new WeakMap,n!==null&&(n.dispose(),n=null)}return{get:i,dispose:d}}function fI(a){let e={};function t(n){if(e[n]!==void 0)return e[n];let i=a.getExtension(n);return e[n]=i,i}return{has:function(n){return t(n)!==null},init:function(){t("EXT_color_buffer_float"),t("WEBGL_clip_cull_distance"),t("OES_texture_float_linear"),t("EXT_color_buffer_half_float"),t("WEBGL_multisampled_render_to_texture"),t("WEBGL_render_shared_exponent")},get:function(n){let i=t(n);return i===null&&Nn("WebGLRenderer: "+n+" extension not supported."),i}}}function hI(a,e,t,n){let i={},s=new WeakMap,r=new FinalizationRegistry(m=>delete i[m]);function o(m){l(m.target)}function l(m){m.index!==null&&e.remove(m.index);for(let g in m.attributes)e.remove(m.attributes[g]);m.removeEventListener("dispose",o),delete i[m.id],r.unregister(m);let _=s.get(m);_&&(e.remove(_),s.delete(m)),n.releaseStatesOfGeometry(m),m.isInstancedBufferGeometry===!0&&delete m._maxInstanceCount,t.memory.geometries--}function u(m,_){return i[_.id]!==void 0||(_.addEventListener("dispose",o),i[_.id]=new WeakRef(_),r.register(_,_.id,_),t.memory.geometries++),_}function c(m){let _=m.attributes;for(let g in _)e.update(_[g],a.ARRAY_BUFFER)}function d(m){let _=m.index,g=m.attributes.position,p=0;if(g===void 0)return;let S=_!==null?_.count:g.count-1,I=g.count>=65535?tr:er,b=new I(Math.ceil(S/3)*6,1),w=b.array;if(_!==null){let x=_.array;p=_.version;for(let M=0,F=0;M<S;M+=3){let C=x[M+0],N=x[M+1],U=x[M+2];w[F++]=C,w[F++]=N,w[F++]=N,w[F++]=U,w[F++]=U,w[F++]=C}}else{p=g.version;for(let x=0,M=0;x<S;x+=3){let F=x+0,C=x+1,N=x+2;w[M++]=F,w[M++]=C,w[M++]=C,w[M++]=N,w[M++]=N,w[M++]=F}}b.version=p;let L=s.get(m);L&&e.remove(L),s.set(m,b)}function f(m){let _=s.get(m);if(_){let g=m.index;g!==null&&_.version<g.version&&d(m)}else d(m);return s.get(m)}function h(){for(let m in i){let _=i[m].deref();_!==void 0&&l(_)}}return{get:u,update:c,getWireframeAttribute:f,dispose:h}}function pI(a,e,t){let n;function i(d){n=d}let s,r;function o(d){s=d.type,r=d.bytesPerElement}function l(d,f){a.drawElements(n,f,s,d*r),t.update(f,n,1)}function u(d,f,h){h!==0&&(a.drawElementsInstanced(n,f,s,d*r,h),t.update(f,n,h))}function c(d,f,h){if(h===0)return;e.get("WEBGL_multi_draw").multiDrawElementsWEBGL(n,f,0,s,d,0,h);let _=0;for(let g=0;g<h;g++)_+=f[g];t.update(_,n,1)}this.setMode=i,this.setIndex=o,this.render=l,this.renderInstances=u,this.renderMultiDraw=c}function mI(a){let e={geometries:0,textures:0},t={frame:0,calls:0,triangles:0,points:0,lines:0};function n(s,r,o){switch(t.calls++,r){case a.TRIANGLES:t.triangles+=o*(s/3);break;case a.LINES:t.lines+=o*(s/2);break;case a.LINE_STRIP:t.lines+=o*(s-1);break;case a.LINE_LOOP:t.lines+=o*s;break;case a.POINTS:t.points+=o*s;break;default:Ee("WebGLInfo: Unknown draw mode:",r);break}}function i(){t.calls=0,t.triangles=0,t.points=0,t.lines=0}return{memory:e,render:t,programs:null,autoReset:!0,reset:i,update:n}}function gI(a,e,t){let n=new WeakMap,i=new je;function s(r,o,l){let u=r.morphTargetInfluences,c=o.morphAttributes.position||o.morphAttributes.normal||o.morphAttributes.color,d=c!==void 0?c.length:0,f=n.get(o);if(f===void 0||f.count!==d){let F=function(){x.dispose(),n.delete(o),o.removeEventListener("dispose",F)};f!==void 0&&f.texture.dispose();let h=o.morphAttributes.position!==void 0,m=o.morphAttributes.normal!==void 0,_=o.morphAttributes.color!==void 0,g=o.morphAttributes.position||[],p=o.morphAttributes.normal||[],S=o.morphAttributes.color||[],I=0;h===!0&&(I=1),m===!0&&(I=2),_===!0&&(I=3);let b=o.attributes.position.count*I,w=1;b>e.maxTextureSize&&(w=Math.ceil(b/e.maxTextureSize),b=e.maxTextureSize);let L=new Float32Array(b*w*4*d),x=new ao(L,b,w,d);x.type=rn,x.needsUpdate=!0;let M=I*4;for(let C=0;C<d;C++){let N=g[C],U=p[C],D=S[C],H=b*w*4*C;for(let W=0;W<N.count;W++){let J=W*M;h===!0&&(i.fromBufferAttribute(N,W),L[H+J+0]=i.x,L[H+J+1]=i.y,L[H+J+2]=i.z,L[H+J+3]=0),m===!0&&(i.fromBufferAttribute(U,W),L[H+J+4]=i.x,L[H+J+5]=i.y,L[H+J+6]=i.z,L[H+J+7]=0),_===!0&&(i.fromBufferAttribute(D,W),L[H+J+8]=i.x,L[H+J+9]=i.y,L[H+J+10]=i.z,L[H+J+11]=D.itemSize===4?i.w:1)}}f={count:d,texture:x,size:new _e(b,w)},n.set(o,f),o.addEventListener("dispose",F)}if(r.isInstancedMesh===!0&&r.morphTexture!==null)l.getUniforms().setValue(a,"morphTexture",r.morphTexture,t);else{let h=0;for(let _=0;_<u.length;_++)h+=u[_];let m=o.morphTargetsRelative?1:1-h;l.getUniforms().setValue(a,"morphTargetBaseInfluence",m),l.getUniforms().setValue(a,"morphTargetInfluences",u)}l.getUniforms().setValue(a,"morphTargetsTexture",f.texture,t),l.getUniforms().setValue(a,"morphTargetsTextureSize",f.size)}return{update:s}}function xI(a,e,t,n,i){let s=new WeakMap;function r(u){let c=i.render.frame,d=u.geometry,f=e.get(u,d);if(s.get(f)!==c&&(e.update(f),s.set(f,c)),u.isInstancedMesh&&(u.hasEventListener("dispose",l)===!1&&u.addEventListener("dispose",l),s.get(u)!==c&&(t.update(u.instanceMatrix,a.ARRAY_BUFFER),u.instanceColor!==null&&t.update(u.instanceColor,a.ARRAY_BUFFER),s.set(u,c))),u.isSkinnedMesh){let h=u.skeleton;s.get(h)!==c&&(h.update(),s.set(h,c))}return f}function o(){s=new WeakMap}function l(u){let c=u.target;c.removeEventListener("dispose",l),n.releaseStatesOfObject(c),t.remove(c.instanceMatrix),c.instanceColor!==null&&t.remove(c.instanceColor)}return{update:r,dispose:o}}var _I={[zh]:"LINEAR_TONE_MAPPING",[Gh]:"REINHARD_TONE_MAPPING",[Vh]:"CINEON_TONE_MAPPING",[Wh]:"ACES_FILMIC_TONE_MAPPING",[Xh]:"AGX_TONE_MAPPING",[Yh]:"NEUTRAL_TONE_MAPPING",[qh]:"CUSTOM_TONE_MAPPING"};function SI(a,e,t,n,i,s){let r=new In(e,t,{type:a,depthBuffer:i,stencilBuffer:s,samples:n?4:0,storeMultisampledDepthBuffer:!1,storeMultisampledStencilBuffer:!1,resolveDepthBuffer:!1,resolveStencilBuffer:!1}),o=null,l=null,u=null,c=new mt;c.setAttribute("position",new at([-1,3,0,-1,-1,0,3,-1,0],3)),c.setAttribute("uv",new at([0,2,0,0,2,0],2));let d=new Xu({uniforms:{tDiffuse:{value:null}},vertexShader:`
			precision highp float;

			uniform mat4 modelViewMatrix;
			uniform mat4 projectionMatrix;

			attribute vec3 position;
			attribute vec2 uv;

			varying vec2 vUv;

			void main() {
				vUv = uv;
				gl_Position = projectionMatrix * modelViewMatrix * vec4( position, 1.0 );
			}`,fragmentShader:`
			precision highp float;

			uniform sampler2D tDiffuse;

			varying vec2 vUv;

			#include <tonemapping_pars_fragment>
			#include <colorspace_pars_fragment>

			void main() {
				gl_FragColor = texture2D( tDiffuse, vUv );

				#ifdef LINEAR_TONE_MAPPING
					gl_FragColor.rgb = LinearToneMapping( gl_FragColor.rgb );
				#elif defined( REINHARD_TONE_MAPPING )
					gl_FragColor.rgb = ReinhardToneMapping( gl_FragColor.rgb );
				#elif defined( CINEON_TONE_MAPPING )
					gl_FragColor.rgb = CineonToneMapping( gl_FragColor.rgb );
				#elif defined( ACES_FILMIC_TONE_MAPPING )
					gl_FragColor.rgb = ACESFilmicToneMapping( gl_FragColor.rgb );
				#elif defined( AGX_TONE_MAPPING )
					gl_FragColor.rgb = AgXToneMapping( gl_FragColor.rgb );
				#elif defined( NEUTRAL_TONE_MAPPING )
					gl_FragColor.rgb = NeutralToneMapping( gl_FragColor.rgb );
				#elif defined( CUSTOM_TONE_MAPPING )
					gl_FragColor.rgb = CustomToneMapping( gl_FragColor.rgb );
				#endif

				#ifdef SRGB_TRANSFER
					gl_FragColor = sRGBTransferOETF( gl_FragColor );
				#endif
			}`,depthTest:!1,depthWrite:!1}),f=new ct(c,d),h=new ji(-1,1,1,-1,0,1),m=null,_=null,g=!1,p,S=null,I=[],b=!1,w=performance.now();this.setSize=function(L,x){r.setSize(L,x),o!==null&&o.setSize(L,x),l!==null&&l.setSize(L,x);for(let M=0;M<I.length;M++){let F=I[M];F.setSize&&F.setSize(L,x)}},this.setEffects=function(L){I=L,b=I.length>0&&I[0].isRenderPass===!0;let x=r.width,M=r.height;I.length>0&&o===null&&(o=new In(x,M,{type:na,depthBuffer:!1,stencilBuffer:!1}),l=new In(x,M,{type:na,depthBuffer:!1,stencilBuffer:!1}));let F=i===!0&&I.some(C=>C.needsDepthTexture===!0);F!==(r.depthTexture!==null)&&(F===!0&&u===null&&(u=new Fa(x,M),s===!0&&(u.format=_a,u.type=ts)),r.dispose(),r.depthTexture=F?u:null,r.resolveDepthBuffer=F,r.storeMultisampledDepthBuffer=F);for(let C=0;C<I.length;C++){let N=I[C];N.setSize&&N.setSize(x,M),F&&N.needsDepthTexture===!0&&N.setDepthTexture&&N.setDepthTexture(u)}},this.begin=function(L,x){if(g||L.toneMapping===ga&&I.length===0)return!1;if(S=x,x!==null){let M=x.width,F=x.height;(r.width!==M||r.height!==F)&&this.setSize(M,F)}return b===!1&&L.setRenderTarget(r),p=L.toneMapping,L.toneMapping=ga,!0},this.hasRenderPass=function(){return b},this.end=function(L){L.toneMapping=p,g=!0;let x=performance.now(),M=(x-w)/1e3;w=x;let F=r,C=o;for(let N=0;N<I.length;N++){let U=I[N];U.enabled!==!1&&(U.render(L,C,F,M),U.needsSwap!==!1&&(F=C,C=C===o?l:o))}if(m!==L.outputColorSpace||_!==L.toneMapping){m=L.outputColorSpace,_=L.toneMapping,d.defines={},qe.getTransfer(m)===nt&&(d.defines.SRGB_TRANSFER="");let N=_I[_];N&&(d.defines[N]=""),d.needsUpdate=!0}d.uniforms.tDiffuse.value=F.texture,L.setRenderTarget(S),L.render(f,h),S=null,g=!1},this.isCompositing=function(){return g},this.dispose=function(){r.dispose(),o!==null&&o.dispose(),l!==null&&l.dispose(),u!==null&&u.dispose(),c.dispose(),d.dispose()}}var z0=new Tt,G0=new Fa(1,1),V0=new mo(1),W0=new ao,q0=new Gu,X0=new po,y0=[],v0=[],M0=new Float32Array(16),b0=new Float32Array(9),L0=new Float32Array(4);function _r(a,e,t){let n=a[0];if(n<=0||n>0)return a;let i=e*t,s=y0[i];if(s===void 0&&(s=new Float32Array(i),y0[i]=s),e!==0){n.toArray(s,0);for(let r=1,o=0;r!==e;++r)o+=t,a[r].toArray(s,o)}return s}function Vt(a,e){if(a.length!==e.length)return!1;for(let t=0,n=a.length;t<n;t++)if(a[t]!==e[t])return!1;return!0}function Wt(a,e){for(let t=0,n=e.length;t<n;t++)a[t]=e[t]}function $c(a,e){let t=v0[e];t===void 0&&(t=new Int32Array(e),v0[e]=t);for(let n=0;n!==e;++n)t[n]=a.allocateTextureUnit();return t}function yI(a,e){let t=this.cache;t[0]!==e&&(a.uniform1f(this.addr,e),t[0]=e)}function vI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y)&&(a.uniform2f(this.addr,e.x,e.y),t[0]=e.x,t[1]=e.y);else{if(Vt(t,e))return;a.uniform2fv(this.addr,e),Wt(t,e)}}function MI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z)&&(a.uniform3f(this.addr,e.x,e.y,e.z),t[0]=e.x,t[1]=e.y,t[2]=e.z);else if(e.r!==void 0)(t[0]!==e.r||t[1]!==e.g||t[2]!==e.b)&&(a.uniform3f(this.addr,e.r,e.g,e.b),t[0]=e.r,t[1]=e.g,t[2]=e.b);else{if(Vt(t,e))return;a.uniform3fv(this.addr,e),Wt(t,e)}}function bI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z||t[3]!==e.w)&&(a.uniform4f(this.addr,e.x,e.y,e.z,e.w),t[0]=e.x,t[1]=e.y,t[2]=e.z,t[3]=e.w);else{if(Vt(t,e))return;a.uniform4fv(this.addr,e),Wt(t,e)}}function LI(a,e){let t=this.cache,n=e.elements;if(n===void 0){if(Vt(t,e))return;a.uniformMatrix2fv(this.addr,!1,e),Wt(t,e)}else{if(Vt(t,n))return;L0.set(n),a.uniformMatrix2fv(this.addr,!1,L0),Wt(t,n)}}function AI(a,e){let t=this.cache,n=e.elements;if(n===void 0){if(Vt(t,e))return;a.uniformMatrix3fv(this.addr,!1,e),Wt(t,e)}else{if(Vt(t,n))return;b0.set(n),a.uniformMatrix3fv(this.addr,!1,b0),Wt(t,n)}}function II(a,e){let t=this.cache,n=e.elements;if(n===void 0){if(Vt(t,e))return;a.uniformMatrix4fv(this.addr,!1,e),Wt(t,e)}else{if(Vt(t,n))return;M0.set(n),a.uniformMatrix4fv(this.addr,!1,M0),Wt(t,n)}}function wI(a,e){let t=this.cache;e=Number(e),t[0]!==e&&(a.uniform1i(this.addr,e),t[0]=e)}function TI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y)&&(a.uniform2i(this.addr,e.x,e.y),t[0]=e.x,t[1]=e.y);else{if(Vt(t,e))return;a.uniform2iv(this.addr,e),Wt(t,e)}}function CI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z)&&(a.uniform3i(this.addr,e.x,e.y,e.z),t[0]=e.x,t[1]=e.y,t[2]=e.z);else{if(Vt(t,e))return;a.uniform3iv(this.addr,e),Wt(t,e)}}function EI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z||t[3]!==e.w)&&(a.uniform4i(this.addr,e.x,e.y,e.z,e.w),t[0]=e.x,t[1]=e.y,t[2]=e.z,t[3]=e.w);else{if(Vt(t,e))return;a.uniform4iv(this.addr,e),Wt(t,e)}}function RI(a,e){let t=this.cache;t[0]!==e&&(a.uniform1ui(this.addr,e),t[0]=e)}function PI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y)&&(a.uniform2ui(this.addr,e.x,e.y),t[0]=e.x,t[1]=e.y);else{if(Vt(t,e))return;a.uniform2uiv(this.addr,e),Wt(t,e)}}function DI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z)&&(a.uniform3ui(this.addr,e.x,e.y,e.z),t[0]=e.x,t[1]=e.y,t[2]=e.z);else{if(Vt(t,e))return;a.uniform3uiv(this.addr,e),Wt(t,e)}}function FI(a,e){let t=this.cache;if(e.x!==void 0)(t[0]!==e.x||t[1]!==e.y||t[2]!==e.z||t[3]!==e.w)&&(a.uniform4ui(this.addr,e.x,e.y,e.z,e.w),t[0]=e.x,t[1]=e.y,t[2]=e.z,t[3]=e.w);else{if(Vt(t,e))return;a.uniform4uiv(this.addr,e),Wt(t,e)}}function jc(a){return a.version===0&&(a.compareFunction=ip,a.needsUpdate=!0),a}function OI(a,e,t){let n=this.cache,i=t.allocateTextureUnit();n[0]!==i&&(a.uniform1i(this.addr,i),n[0]=i);let s;this.type===a.SAMPLER_2D_SHADOW?s=jc(G0):s=z0,t.setTexture2D(e||s,i)}function NI(a,e,t){let n=this.cache,i=t.allocateTextureUnit();n[0]!==i&&(a.uniform1i(this.addr,i),n[0]=i),t.setTexture3D(e||q0,i)}function UI(a,e,t){let n=this.cache,i=t.allocateTextureUnit();n[0]!==i&&(a.uniform1i(this.addr,i),n[0]=i);let s;this.type===a.SAMPLER_CUBE_SHADOW?s=jc(V0):s=X0,t.setTextureCube(e||s,i)}function BI(a,e,t){let n=this.cache,i=t.allocateTextureUnit();n[0]!==i&&(a.uniform1i(this.addr,i),n[0]=i),t.setTexture2DArray(e||W0,i)}function kI(a){switch(a){case 5126:return yI;case 35664:return vI;case 35665:return MI;case 35666:return bI;case 35674:return LI;case 35675:return AI;case 35676:return II;case 5124:case 35670:return wI;case 35667:case 35671:return TI;case 35668:case 35672:return CI;case 35669:case 35673:return EI;case 5125:return RI;case 36294:return PI;case 36295:return DI;case 36296:return FI;case 35678:case 36198:case 36298:case 36306:case 35682:return OI;case 35679:case 36299:case 36307:return NI;case 35680:case 36300:case 36308:case 36293:return UI;case 36289:case 36303:case 36311:case 36292:return BI}}function HI(a,e){a.uniform1fv(this.addr,e)}function zI(a,e){let t=_r(e,this.size,2);a.uniform2fv(this.addr,t)}function GI(a,e){let t=_r(e,this.size,3);a.uniform3fv(this.addr,t)}function VI(a,e){let t=_r(e,this.size,4);a.uniform4fv(this.addr,t)}function WI(a,e){let t=_r(e,this.size,4);a.uniformMatrix2fv(this.addr,!1,t)}function qI(a,e){let t=_r(e,this.size,9);a.uniformMatrix3fv(this.addr,!1,t)}function XI(a,e){let t=_r(e,this.size,16);a.uniformMatrix4fv(this.addr,!1,t)}function YI(a,e){a.uniform1iv(this.addr,e)}function KI(a,e){a.uniform2iv(this.addr,e)}function ZI(a,e){a.uniform3iv(this.addr,e)}function JI(a,e){a.uniform4iv(this.addr,e)}function $I(a,e){a.uniform1uiv(this.addr,e)}function jI(a,e){a.uniform2uiv(this.addr,e)}function QI(a,e){a.uniform3uiv(this.addr,e)}function ew(a,e){a.uniform4uiv(this.addr,e)}function tw(a,e,t){let n=this.cache,i=e.length,s=$c(t,i);Vt(n,s)||(a.uniform1iv(this.addr,s),Wt(n,s));let r;this.type===a.SAMPLER_2D_SHADOW?r=jc(G0):r=z0;for(let o=0;o!==i;++o)t.setTexture2D(e[o]||r,s[o])}function nw(a,e,t){let n=this.cache,i=e.length,s=$c(t,i);Vt(n,s)||(a.uniform1iv(this.addr,s),Wt(n,s));for(let r=0;r!==i;++r)t.setTexture3D(e[r]||q0,s[r])}function aw(a,e,t){let n=this.cache,i=e.length,s=$c(t,i);Vt(n,s)||(a.uniform1iv(this.addr,s),Wt(n,s));let r;this.type===a.SAMPLER_CUBE_SHADOW?r=jc(V0):r=X0;for(let o=0;o!==i;++o)t.setTextureCube(e[o]||r,s[o])}function iw(a,e,t){let n=this.cache,i=e.length,s=$c(t,i);Vt(n,s)||(a.uniform1iv(this.addr,s),Wt(n,s));for(let r=0;r!==i;++r)t.setTexture2DArray(e[r]||W0,s[r])}function sw(a){switch(a){case 5126:return HI;case 35664:return zI;case 35665:return GI;case 35666:return VI;case 35674:return WI;case 35675:return qI;case 35676:return XI;case 5124:case 35670:return YI;case 35667:case 35671:return KI;case 35668:case 35672:return ZI;case 35669:case 35673:return JI;case 5125:return $I;case 36294:return jI;case 36295:return QI;case 36296:return ew;case 35678:case 36198:case 36298:case 36306:case 35682:return tw;case 35679:case 36299:case 36307:return nw;case 35680:case 36300:case 36308:case 36293:return aw;case 36289:case 36303:case 36311:case 36292:return iw}}var xp=class{constructor(e,t,n){this.id=e,this.addr=n,this.cache=[],this.type=t.type,this.setValue=kI(t.type)}},_p=class{constructor(e,t,n){this.id=e,this.addr=n,this.cache=[],this.type=t.type,this.size=t.size,this.setValue=sw(t.type)}},Sp=class{constructor(e){this.id=e,this.seq=[],this.map={}}setValue(e,t,n){let i=this.seq;for(let s=0,r=i.length;s!==r;++s){let o=i[s];o.setValue(e,t[o.id],n)}}},pp=/(\w+)(\])?(\[|\.)?/g;function A0(a,e){a.seq.push(e),a.map[e.id]=e}function rw(a,e,t){let n=a.name,i=n.length;for(pp.lastIndex=0;;){let s=pp.exec(n),r=pp.lastIndex,o=s[1],l=s[2]==="]",u=s[3];if(l&&(o=o|0),u===void 0||u==="["&&r+2===i){A0(t,u===void 0?new xp(o,a,e):new _p(o,a,e));break}else{let d=t.map[o];d===void 0&&(d=new Sp(o),A0(t,d)),t=d}}}var gr=class{constructor(e,t){this.seq=[],this.map={};let n=e.getProgramParameter(t,e.ACTIVE_UNIFORMS);for(let r=0;r<n;++r){let o=e.getActiveUniform(t,r),l=e.getUniformLocation(t,o.name);rw(o,l,this)}let i=[],s=[];for(let r of this.seq)r.type===e.SAMPLER_2D_SHADOW||r.type===e.SAMPLER_CUBE_SHADOW||r.type===e.SAMPLER_2D_ARRAY_SHADOW?i.push(r):s.push(r);i.length>0&&(this.seq=i.concat(s))}setValue(e,t,n,i){let s=this.map[t];s!==void 0&&s.setValue(e,n,i)}setOptional(e,t,n){let i=t[n];i!==void 0&&this.setValue(e,n,i)}static upload(e,t,n,i){for(let s=0,r=t.length;s!==r;++s){let o=t[s],l=n[o.id];l.needsUpdate!==!1&&o.setValue(e,l.value,i)}}static seqWithValue(e,t){let n=[];for(let i=0,s=e.length;i!==s;++i){let r=e[i];r.id in t&&n.push(r)}return n}};function I0(a,e,t){let n=a.createShader(e);return a.shaderSource(n,t),a.compileShader(n),n}var ow=37297,lw=0;function uw(a,e){let t=a.split(`
`),n=[],i=Math.max(e-6,0),s=Math.min(e+6,t.length);for(let r=i;r<s;r++){let o=r+1;n.push(`${o===e?">":" "} ${o}: ${t[r]}`)}return n.join(`
`)}var w0=new Ne;function cw(a){qe._getMatrix(w0,qe.workingColorSpace,a);let e=`mat3( ${w0.elements.map(t=>t.toFixed(4))} )`;switch(qe.getTransfer(a)){case to:return[e,"LinearTransferOETF"];case nt:return[e,"sRGBTransferOETF"];default:return Se("WebGLProgram: Unsupported color space: ",a),[e,"LinearTransferOETF"]}}function T0(a,e,t){let n=a.getShaderParameter(e,a.COMPILE_STATUS),s=(a.getShaderInfoLog(e)||"").trim();if(n&&s==="")return"";let r=/ERROR: 0:(\d+)/.exec(s);if(r){let o=parseInt(r[1]);return t.toUpperCase()+`

`+s+`

`+uw(a.getShaderSource(e),o)}else return s}function dw(a,e){let t=cw(e);return[`vec4 ${a}( vec4 value ) {`,`	return ${t[1]}( vec4( ${t[0]} * value.rgb, value.a ) );`,"}"].join(`
`)}var fw={[zh]:"Linear",[Gh]:"Reinhard",[Vh]:"Cineon",[Wh]:"ACESFilmic",[Xh]:"AgX",[Yh]:"Neutral",[qh]:"Custom"};function hw(a,e){let t=fw[e];return t===void 0?(Se("WebGLProgram: Unsupported toneMapping:",e),"vec3 "+a+"( vec3 color ) { return LinearToneMapping( color ); }"):"vec3 "+a+"( vec3 color ) { return "+t+"ToneMapping( color ); }"}var Xc=new T;function pw(){qe.getLuminanceCoefficients(Xc);let a=Xc.x.toFixed(4),e=Xc.y.toFixed(4),t=Xc.z.toFixed(4);return["float luminance( const in vec3 rgb ) {",`	const vec3 weights = vec3( ${a}, ${e}, ${t} );`,"	return dot( weights, rgb );","}"].join(`
`)}function mw(a){return[a.extensionClipCullDistance?"#extension GL_ANGLE_clip_cull_distance : require":"",a.extensionMultiDraw?"#extension GL_ANGLE_multi_draw : require":""].filter(Xo).join(`
`)}function gw(a){let e=[];for(let t in a){let n=a[t];n!==!1&&e.push("#define "+t+" "+n)}return e.join(`
`)}function xw(a,e){let t={},n=a.getProgramParameter(e,a.ACTIVE_ATTRIBUTES);for(let i=0;i<n;i++){let s=a.getActiveAttrib(e,i),r=s.name,o=1;s.type===a.FLOAT_MAT2&&(o=2),s.type===a.FLOAT_MAT3&&(o=3),s.type===a.FLOAT_MAT4&&(o=4),t[r]={type:s.type,location:a.getAttribLocation(e,r),locationSize:o}}return t}function Xo(a){return a!==""}function C0(a,e){let t=e.numSpotLightShadows+e.numSpotLightMaps-e.numSpotLightShadowsWithMaps;return a.replace(/NUM_SUN_LIGHTS/g,e.numSunLights).replace(/NUM_DIR_LIGHTS/g,e.numDirLights).replace(/NUM_SPOT_LIGHTS/g,e.numSpotLights).replace(/NUM_SPOT_LIGHT_MAPS/g,e.numSpotLightMaps).replace(/NUM_SPOT_LIGHT_COORDS/g,t).replace(/NUM_RECT_AREA_LIGHTS/g,e.numRectAreaLights).replace(/NUM_POINT_LIGHTS/g,e.numPointLights).replace(/NUM_HEMI_LIGHTS/g,e.numHemiLights).replace(/NUM_SUN_LIGHT_SHADOWS/g,e.numSunLightShadows).replace(/NUM_DIR_LIGHT_SHADOWS/g,e.numDirLightShadows).replace(/NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS/g,e.numSpotLightShadowsWithMaps).replace(/NUM_SPOT_LIGHT_SHADOWS/g,e.numSpotLightShadows).replace(/NUM_POINT_LIGHT_SHADOWS/g,e.numPointLightShadows).replace(/NUM_LIGHT_PROBE_GRIDS/g,e.numLightProbeGrids)}function E0(a,e){return a.replace(/NUM_CLIPPING_PLANES/g,e.numClippingPlanes).replace(/UNION_CLIPPING_PLANES/g,e.numClippingPlanes-e.numClipIntersection)}var _w=/^[ \t]*#include +<([\w\d./]+)>/gm;function yp(a){return a.replace(_w,Sw)}function Sw(a,e){let t=We[e];if(t===void 0)throw new Error("THREE.WebGLProgram: Can not resolve #include <"+e+">");return yp(t)}var yw=/#pragma unroll_loop_start\s+for\s*\(\s*int\s+i\s*=\s*(\d+)\s*;\s*i\s*<\s*(\d+)\s*;\s*i\s*\+\+\s*\)\s*{([\s\S]+?)}\s+#pragma unroll_loop_end/g;function R0(a){return a.replace(yw,vw)}function vw(a,e,t,n){let i="";for(let s=parseInt(e);s<parseInt(t);s++)i+=n.replace(/\[\s*i\s*\]/g,"[ "+s+" ]").replace(/UNROLLED_LOOP_INDEX/g,s);return i}function P0(a){let e=`precision ${a.precision} float;
	precision ${a.precision} int;
	precision ${a.precision} sampler2D;
	precision ${a.precision} samplerCube;
	precision ${a.precision} sampler3D;
	precision ${a.precision} sampler2DArray;
	precision ${a.precision} sampler2DShadow;
	precision ${a.precision} samplerCubeShadow;
	precision ${a.precision} sampler2DArrayShadow;
	precision ${a.precision} isampler2D;
	precision ${a.precision} isampler3D;
	precision ${a.precision} isamplerCube;
	precision ${a.precision} isampler2DArray;
	precision ${a.precision} usampler2D;
	precision ${a.precision} usampler3D;
	precision ${a.precision} usamplerCube;
	precision ${a.precision} usampler2DArray;
	`;return a.precision==="highp"?e+=`
#define HIGH_PRECISION`:a.precision==="mediump"?e+=`
#define MEDIUM_PRECISION`:a.precision==="lowp"&&(e+=`
#define LOW_PRECISION`),e}var Mw={[Po]:"SHADOWMAP_TYPE_PCF",[dr]:"SHADOWMAP_TYPE_VSM"};function bw(a){return Mw[a.shadowMapType]||"SHADOWMAP_TYPE_BASIC"}var Lw={[pi]:"ENVMAP_MODE_REFRACTION"};function Aw(a){return a.envMap===!1?"ENVMAP_MODE_REFLECTION":Lw[a.envMapMode]||"ENVMAP_MODE_REFLECTION"}var Iw={[sc]:"ENVMAP_BLENDING_MULTIPLY",[Zx]:"ENVMAP_BLENDING_MIX",[Jx]:"ENVMAP_BLENDING_ADD"};function ww(a){return a.envMap===!1?"ENVMAP_BLENDING_NONE":Iw[a.combine]||"ENVMAP_BLENDING_NONE"}function Tw(a,e,t,n){let i=a.getContext(),s=t.defines,r=t.vertexShader,o=t.fragmentShader,l=bw(t),u=t.envMapPMREM===!0?"ENVMAP_TYPE_PMREM":"ENVMAP_TYPE_CUBE",c=Aw(t),d=ww(t),f=mw(t),h=gw(s),m=i.createProgram(),_,g,p=t.glslVersion?"#version "+t.glslVersion+`
`:"";t.isRawShaderMaterial?(_=["#define SHADER_TYPE "+t.shaderType,"#define SHADER_NAME "+t.shaderName,h].filter(Xo).join(`
`),_.length>0&&(_+=`
`),g=["#define SHADER_TYPE "+t.shaderType,"#define SHADER_NAME "+t.shaderName,h].filter(Xo).join(`
`),g.length>0&&(g+=`
`)):(_=[P0(t),"#define SHADER_TYPE "+t.shaderType,"#define SHADER_NAME "+t.shaderName,h,t.extensionClipCullDistance?"#define USE_CLIP_DISTANCE":"",t.batching?"#define USE_BATCHING":"",t.batchingColor?"#define USE_BATCHING_COLOR":"",t.instancing?"#define USE_INSTANCING":"",t.instancingColor?"#define USE_INSTANCING_COLOR":"",t.instancingMorph?"#define USE_INSTANCING_MORPH":"",t.useFog&&t.fog?"#define USE_FOG":"",t.useFog&&t.fogExp2?"#define FOG_EXP2":"",t.map?"#define USE_MAP":"",t.envMap?"#define USE_ENVMAP":"",t.envMap?"#define "+c:"",t.lightMap?"#define USE_LIGHTMAP":"",t.aoMap?"#define USE_AOMAP":"",t.bumpMap?"#define USE_BUMPMAP":"",t.normalMap?"#define USE_NORMALMAP":"",t.normalMapObjectSpace?"#define USE_NORMALMAP_OBJECTSPACE":"",t.normalMapTangentSpace?"#define USE_NORMALMAP_TANGENTSPACE":"",t.displacementMap?"#define USE_DISPLACEMENTMAP":"",t.emissiveMap?"#define USE_EMISSIVEMAP":"",t.anisotropy?"#define USE_ANISOTROPY":"",t.anisotropyMap?"#define USE_ANISOTROPYMAP":"",t.clearcoatMap?"#define USE_CLEARCOATMAP":"",t.clearcoatRoughnessMap?"#define USE_CLEARCOAT_ROUGHNESSMAP":"",t.clearcoatNormalMap?"#define USE_CLEARCOAT_NORMALMAP":"",t.diffuseRoughnessMap?"#define USE_DIFFUSE_ROUGHNESSMAP":"",t.iridescenceMap?"#define USE_IRIDESCENCEMAP":"",t.iridescenceThicknessMap?"#define USE_IRIDESCENCE_THICKNESSMAP":"",t.specularMap?"#define USE_SPECULARMAP":"",t.specularColorMap?"#define USE_SPECULAR_COLORMAP":"",t.specularIntensityMap?"#define USE_SPECULAR_INTENSITYMAP":"",t.roughnessMap?"#define USE_ROUGHNESSMAP":"",t.metalnessMap?"#define USE_METALNESSMAP":"",t.alphaMap?"#define USE_ALPHAMAP":"",t.alphaHash?"#define USE_ALPHAHASH":"",t.transmission?"#define USE_TRANSMISSION":"",t.transmissionMap?"#define USE_TRANSMISSIONMAP":"",t.thicknessMap?"#define USE_THICKNESSMAP":"",t.sheenColorMap?"#define USE_SHEEN_COLORMAP":"",t.sheenRoughnessMap?"#define USE_SHEEN_ROUGHNESSMAP":"",t.mapUv?"#define MAP_UV "+t.mapUv:"",t.alphaMapUv?"#define ALPHAMAP_UV "+t.alphaMapUv:"",t.lightMapUv?"#define LIGHTMAP_UV "+t.lightMapUv:"",t.aoMapUv?"#define AOMAP_UV "+t.aoMapUv:"",t.emissiveMapUv?"#define EMISSIVEMAP_UV "+t.emissiveMapUv:"",t.bumpMapUv?"#define BUMPMAP_UV "+t.bumpMapUv:"",t.normalMapUv?"#define NORMALMAP_UV "+t.normalMapUv:"",t.displacementMapUv?"#define DISPLACEMENTMAP_UV "+t.displacementMapUv:"",t.metalnessMapUv?"#define METALNESSMAP_UV "+t.metalnessMapUv:"",t.roughnessMapUv?"#define ROUGHNESSMAP_UV "+t.roughnessMapUv:"",t.anisotropyMapUv?"#define ANISOTROPYMAP_UV "+t.anisotropyMapUv:"",t.clearcoatMapUv?"#define CLEARCOATMAP_UV "+t.clearcoatMapUv:"",t.clearcoatNormalMapUv?"#define CLEARCOAT_NORMALMAP_UV "+t.clearcoatNormalMapUv:"",t.clearcoatRoughnessMapUv?"#define CLEARCOAT_ROUGHNESSMAP_UV "+t.clearcoatRoughnessMapUv:"",t.diffuseRoughnessMapUv?"#define DIFFUSE_ROUGHNESSMAP_UV "+t.diffuseRoughnessMapUv:"",t.iridescenceMapUv?"#define IRIDESCENCEMAP_UV "+t.iridescenceMapUv:"",t.iridescenceThicknessMapUv?"#define IRIDESCENCE_THICKNESSMAP_UV "+t.iridescenceThicknessMapUv:"",t.sheenColorMapUv?"#define SHEEN_COLORMAP_UV "+t.sheenColorMapUv:"",t.sheenRoughnessMapUv?"#define SHEEN_ROUGHNESSMAP_UV "+t.sheenRoughnessMapUv:"",t.specularMapUv?"#define SPECULARMAP_UV "+t.specularMapUv:"",t.specularColorMapUv?"#define SPECULAR_COLORMAP_UV "+t.specularColorMapUv:"",t.specularIntensityMapUv?"#define SPECULAR_INTENSITYMAP_UV "+t.specularIntensityMapUv:"",t.transmissionMapUv?"#define TRANSMISSIONMAP_UV "+t.transmissionMapUv:"",t.thicknessMapUv?"#define THICKNESSMAP_UV "+t.thicknessMapUv:"",t.vertexTangents&&t.flatShading===!1?"#define USE_TANGENT":"",t.vertexNormals?"#define HAS_NORMAL":"",t.vertexColors?"#define USE_COLOR":"",t.vertexAlphas?"#define USE_COLOR_ALPHA":"",t.vertexUv1s?"#define USE_UV1":"",t.vertexUv2s?"#define USE_UV2":"",t.vertexUv3s?"#define USE_UV3":"",t.pointsUvs?"#define USE_POINTS_UV":"",t.flatShading?"#define FLAT_SHADED":"",t.skinning?"#define USE_SKINNING":"",t.morphTargets?"#define USE_MORPHTARGETS":"",t.morphNormals&&t.flatShading===!1?"#define USE_MORPHNORMALS":"",t.morphColors?"#define USE_MORPHCOLORS":"",t.morphTargetsCount>0?"#define MORPHTARGETS_TEXTURE_STRIDE "+t.morphTextureStride:"",t.morphTargetsCount>0?"#define MORPHTARGETS_COUNT "+t.morphTargetsCount:"",t.doubleSided?"#define DOUBLE_SIDED":"",t.flipSided?"#define FLIP_SIDED":"",t.shadowMapEnabled?"#define USE_SHADOWMAP":"",t.shadowMapEnabled?"#define "+l:"",t.sizeAttenuation?"#define USE_SIZEATTENUATION":"",t.logarithmicDepthBuffer?"#define USE_LOGARITHMIC_DEPTH_BUFFER":"",t.reversedDepthBuffer?"#define USE_REVERSED_DEPTH_BUFFER":"","uniform mat4 modelMatrix;","uniform mat4 modelViewMatrix;","uniform mat4 projectionMatrix;","uniform mat4 viewMatrix;","uniform mat3 normalMatrix;","uniform vec3 cameraPosition;","uniform bool isOrthographic;","#ifdef USE_INSTANCING","	attribute mat4 instanceMatrix;","#endif","#ifdef USE_INSTANCING_COLOR","	attribute vec3 instanceColor;","#endif","#ifdef USE_INSTANCING_MORPH","	uniform sampler2D morphTexture;","#endif","attribute vec3 position;","attribute vec3 normal;","attribute vec2 uv;","#ifdef USE_UV1","	attribute vec2 uv1;","#endif","#ifdef USE_UV2","	attribute vec2 uv2;","#endif","#ifdef USE_UV3","	attribute vec2 uv3;","#endif","#ifdef USE_TANGENT","	attribute vec4 tangent;","#endif","#if defined( USE_COLOR_ALPHA )","	attribute vec4 color;","#elif defined( USE_COLOR )","	attribute vec3 color;","#endif","#ifdef USE_SKINNING","	attribute vec4 skinIndex;","	attribute vec4 skinWeight;","#endif",`
`].filter(Xo).join(`
`),g=[P0(t),"#define SHADER_TYPE "+t.shaderType,"#define SHADER_NAME "+t.shaderName,h,t.useFog&&t.fog?"#define USE_FOG":"",t.useFog&&t.fogExp2?"#define FOG_EXP2":"",t.alphaToCoverage?"#define ALPHA_TO_COVERAGE":"",t.map?"#define USE_MAP":"",t.matcap?"#define USE_MATCAP":"",t.envMap?"#define USE_ENVMAP":"",t.envMap?"#define "+u:"",t.envMap?"#define "+c:"",t.envMap?"#define "+d:"",t.envMapPMREM?"#define ENVMAP_MAX_LOD "+t.envMapMaxLod+".0":"",t.envMapPMREM?"#define ENVMAP_SIZE "+t.envMapSize+".0":"",t.lightMap?"#define USE_LIGHTMAP":"",t.aoMap?"#define USE_AOMAP":"",t.bumpMap?"#define USE_BUMPMAP":"",t.normalMap?"#define USE_NORMALMAP":"",t.normalMapObjectSpace?"#define USE_NORMALMAP_OBJECTSPACE":"",t.normalMapTangentSpace?"#define USE_NORMALMAP_TANGENTSPACE":"",t.packedNormalMap?"#define USE_PACKED_NORMALMAP":"",t.emissiveMap?"#define USE_EMISSIVEMAP":"",t.anisotropy?"#define USE_ANISOTROPY":"",t.anisotropyMap?"#define USE_ANISOTROPYMAP":"",t.clearcoat?"#define USE_CLEARCOAT":"",t.clearcoatMap?"#define USE_CLEARCOATMAP":"",t.clearcoatRoughnessMap?"#define USE_CLEARCOAT_ROUGHNESSMAP":"",t.clearcoatNormalMap?"#define USE_CLEARCOAT_NORMALMAP":"",t.diffuseRoughness?"#define USE_DIFFUSE_ROUGHNESS":"",t.diffuseRoughnessMap?"#define USE_DIFFUSE_ROUGHNESSMAP":"",t.dispersion?"#define USE_DISPERSION":"",t.retroreflection?"#define USE_RETROREFLECTION":"",t.iridescence?"#define USE_IRIDESCENCE":"",t.iridescenceMap?"#define USE_IRIDESCENCEMAP":"",t.iridescenceThicknessMap?"#define USE_IRIDESCENCE_THICKNESSMAP":"",t.specularMap?"#define USE_SPECULARMAP":"",t.specularColorMap?"#define USE_SPECULAR_COLORMAP":"",t.specularIntensityMap?"#define USE_SPECULAR_INTENSITYMAP":"",t.roughnessMap?"#define USE_ROUGHNESSMAP":"",t.metalnessMap?"#define USE_METALNESSMAP":"",t.alphaMap?"#define USE_ALPHAMAP":"",t.alphaTest?"#define USE_ALPHATEST":"",t.alphaHash?"#define USE_ALPHAHASH":"",t.sheen?"#define USE_SHEEN":"",t.sheenColorMap?"#define USE_SHEEN_COLORMAP":"",t.sheenRoughnessMap?"#define USE_SHEEN_ROUGHNESSMAP":"",t.transmission?"#define USE_TRANSMISSION":"",t.transmissionMap?"#define USE_TRANSMISSIONMAP":"",t.thicknessMap?"#define USE_THICKNESSMAP":"",t.vertexTangents&&t.flatShading===!1?"#define USE_TANGENT":"",t.vertexColors||t.instancingColor?"#define USE_COLOR":"",t.vertexAlphas||t.batchingColor?"#define USE_COLOR_ALPHA":"",t.vertexUv1s?"#define USE_UV1":"",t.vertexUv2s?"#define USE_UV2":"",t.vertexUv3s?"#define USE_UV3":"",t.pointsUvs?"#define USE_POINTS_UV":"",t.gradientMap?"#define USE_GRADIENTMAP":"",t.flatShading?"#define FLAT_SHADED":"",t.doubleSided?"#define DOUBLE_SIDED":"",t.flipSided?"#define FLIP_SIDED":"",t.shadowMapEnabled?"#define USE_SHADOWMAP":"",t.shadowMapEnabled?"#define "+l:"",t.premultipliedAlpha?"#define PREMULTIPLIED_ALPHA":"",t.decodeVideoTexture?"#define DECODE_VIDEO_TEXTURE":"",t.decodeVideoTextureEmissive?"#define DECODE_VIDEO_TEXTURE_EMISSIVE":"",t.logarithmicDepthBuffer?"#define USE_LOGARITHMIC_DEPTH_BUFFER":"",t.reversedDepthBuffer?"#define USE_REVERSED_DEPTH_BUFFER":"","uniform mat4 viewMatrix;","uniform vec3 cameraPosition;","uniform bool isOrthographic;",t.toneMapping!==ga?"#define TONE_MAPPING":"",t.toneMapping!==ga?We.tonemapping_pars_fragment:"",t.toneMapping!==ga?hw("toneMapping",t.toneMapping):"",t.dithering?"#define DITHERING":"",t.opaque?"#define OPAQUE":"",We.colorspace_pars_fragment,dw("linearToOutputTexel",t.outputColorSpace),pw(),t.useDepthPacking?"#define DEPTH_PACKING "+t.depthPacking:"",`
`].filter(Xo).join(`
`)),r=yp(r),r=C0(r,t),r=E0(r,t),o=yp(o),o=C0(o,t),o=E0(o,t),r=R0(r),o=R0(o),t.isRawShaderMaterial!==!0&&(p=`#version 300 es
`,_=[f,"#define attribute in","#define varying out","#define texture2D texture"].join(`
`)+`
`+_,g=["#define varying in",t.glslVersion===rp?"":"layout(location = 0) out highp vec4 pc_fragColor;",t.glslVersion===rp?"":"#define gl_FragColor pc_fragColor","#define gl_FragDepthEXT gl_FragDepth","#define texture2D texture","#define textureCube texture","#define texture2DProj textureProj","#define texture2DLodEXT textureLod","#define texture2DProjLodEXT textureProjLod","#define textureCubeLodEXT textureLod","#define texture2DGradEXT textureGrad","#define texture2DProjGradEXT textureProjGrad","#define textureCubeGradEXT textureGrad"].join(`
`)+`
`+g);let S=p+_+r,I=p+g+o,b=I0(i,i.VERTEX_SHADER,S),w=I0(i,i.FRAGMENT_SHADER,I);i.attachShader(m,b),i.attachShader(m,w),t.index0AttributeName!==void 0?i.bindAttribLocation(m,0,t.index0AttributeName):t.hasPositionAttribute===!0&&i.bindAttribLocation(m,0,"position"),i.linkProgram(m);function L(C){if(a.debug.checkShaderErrors){let N=i.getProgramInfoLog(m)||"",U=i.getShaderInfoLog(b)||"",D=i.getShaderInfoLog(w)||"",H=N.trim(),W=U.trim(),J=D.trim(),V=!0,j=!0;if(i.getProgramParameter(m,i.LINK_STATUS)===!1)if(V=!1,typeof a.debug.onShaderError=="function")a.debug.onShaderError(i,m,b,w);else{let q=T0(i,b,"vertex"),Q=T0(i,w,"fragment");Ee("WebGLProgram: Shader Error "+i.getError()+" - VALIDATE_STATUS "+i.getProgramParameter(m,i.VALIDATE_STATUS)+`

Material Name: `+C.name+`
Material Type: `+C.type+`

Program Info Log: `+H+`
`+q+`
`+Q)}else H!==""?Se("WebGLProgram: Program Info Log:",H):(W===""||J==="")&&(j=!1);j&&(C.diagnostics={runnable:V,programLog:H,vertexShader:{log:W,prefix:_},fragmentShader:{log:J,prefix:g}})}i.deleteShader(b),i.deleteShader(w),x=new gr(i,m),M=xw(i,m)}let x;this.getUniforms=function(){return x===void 0&&L(this),x};let M;this.getAttributes=function(){return M===void 0&&L(this),M};let F=t.rendererExtensionParallelShaderCompile===!1;return this.isReady=function(){return F===!1&&(F=i.getProgramParameter(m,ow)),F},this.destroy=function(){n.releaseStatesOfProgram(this),i.deleteProgram(m),this.program=void 0},this.type=t.shaderType,this.name=t.shaderName,this.id=lw++,this.cacheKey=e,this.usedTimes=1,this.program=m,this.vertexShader=b,this.fragmentShader=w,this}var Cw=0,vp=class{constructor(){this.shaderCache=new Map,this.materialCache=new Map}update(e,t,n){let i=this._getShaderCacheForMaterial(e);return i.has(t)===!1&&(i.add(t),t.usedTimes++),i.has(n)===!1&&(i.add(n),n.usedTimes++),this}remove(e){let t=this.materialCache.get(e);for(let n of t)n.usedTimes--,n.usedTimes===0&&this.shaderCache.delete(n.code);return this.materialCache.delete(e),this}getVertexShaderStage(e){return this._getShaderStage(e.vertexShader)}getFragmentShaderStage(e){return this._getShaderStage(e.fragmentShader)}dispose(){this.shaderCache.clear(),this.materialCache.clear()}_getShaderCacheForMaterial(e){let t=this.materialCache,n=t.get(e);return n===void 0&&(n=new Set,t.set(e,n)),n}_getShaderStage(e){let t=this.shaderCache,n=t.get(e);return n===void 0&&(n=new Mp(e),t.set(e,n)),n}},Mp=class{constructor(e){this.id=Cw++,this.code=e,this.usedTimes=0}};function Ew(a){return a===mi||a===Ho||a===zo}function Rw(a,e,t,n,i,s){let r=new $s,o=new vp,l=new Set,u=[],c=new Map,d=n.logarithmicDepthBuffer,f={MeshDepthMaterial:"depth",MeshDistanceMaterial:"distance",MeshNormalMaterial:"normal",MeshBasicMaterial:"basic",MeshLambertMaterial:"lambert",MeshPhongMaterial:"phong",MeshToonMaterial:"toon",MeshStandardMaterial:"physical",MeshPhysicalMaterial:"physical",MeshMatcapMaterial:"matcap",LineBasicMaterial:"basic",LineDashedMaterial:"dashed",PointsMaterial:"points",ShadowMaterial:"shadow",SpriteMaterial:"sprite"};function h(x){return l.add(x),x===0?"uv":`uv${x}`}function m(x,M,F,C,N,U){let D=C.fog,H=N.geometry,W=x.isMeshStandardMaterial||x.isMeshLambertMaterial||x.isMeshPhongMaterial?C.environment:null,J=x.isMeshStandardMaterial||x.isMeshLambertMaterial&&!x.envMap||x.isMeshPhongMaterial&&!x.envMap,V=e.get(x.envMap||W,J),j=f[x.type],q=n.precision;x.precision!==null&&(q=n.getMaxPrecision(x.precision),q!==x.precision&&Se("WebGLProgram.getParameters:",x.precision,"not supported, using",q,"instead."));let Q=H.morphAttributes.position||H.morphAttributes.normal||H.morphAttributes.color,xe=Q!==void 0?Q.length:0,ye=0;H.morphAttributes.position!==void 0&&(ye=1),H.morphAttributes.normal!==void 0&&(ye=2),H.morphAttributes.color!==void 0&&(ye=3);let Ke,Z,pe,Me;if(j){let fe=va[j];Ke=fe.vertexShader,Z=fe.fragmentShader}else{Ke=x.vertexShader,Z=x.fragmentShader;let fe=o.getVertexShaderStage(x),Ge=o.getFragmentShaderStage(x);o.update(x,fe,Ge),pe=fe.id,Me=Ge.id}let Ce=a.getRenderTarget(),me=a.state.buffers.depth.getReversed(),He=N.isInstancedMesh===!0,Ft=N.isBatchedMesh===!0,Re=!!x.map,rt=!!x.matcap,gt=!!V,Ze=gt&&V.isPMREMTexture===!0,Jt=!!x.aoMap,Lt=!!x.lightMap,Cn=!!x.bumpMap&&x.wireframe===!1,xt=!!x.normalMap,Xn=!!x.displacementMap,$t=!!x.emissiveMap,bn=!!x.metalnessMap,En=!!x.roughnessMap,Rn=x.anisotropy>0,O=x.clearcoat>0,Pn=x.diffuseRoughness>0,_t=x.dispersion>0,St=x.retroreflectivity>0,re=x.iridescence>0,Bt=x.sheen>0,Pe=x.transmission>0,Be=Rn&&!!x.anisotropyMap,A=O&&!!x.clearcoatMap,y=O&&!!x.clearcoatNormalMap,B=O&&!!x.clearcoatRoughnessMap,ee=Pn&&!!x.diffuseRoughnessMap,$=re&&!!x.iridescenceMap,ie=re&&!!x.iridescenceThicknessMap,oe=Bt&&!!x.sheenColorMap,Y=Bt&&!!x.sheenRoughnessMap,K=!!x.specularMap,se=!!x.specularColorMap,ve=!!x.specularIntensityMap,R=Pe&&!!x.transmissionMap,X=Pe&&!!x.thicknessMap,te=!!x.gradientMap,ae=!!x.alphaMap,ce=x.alphaTest>0,de=!!x.alphaHash,De=!!x.extensions,ne=ga;x.toneMapped&&(Ce===null||Ce.isXRRenderTarget===!0)&&(ne=a.toneMapping);let ze=Ze?V.isCompressedCubeTexture?V.image[0].mipmaps:V.mipmaps:null,Ie={shaderID:j,shaderType:x.type,shaderName:x.name,vertexShader:Ke,fragmentShader:Z,defines:x.defines,customVertexShaderID:pe,customFragmentShaderID:Me,isRawShaderMaterial:x.isRawShaderMaterial===!0,glslVersion:x.glslVersion,precision:q,batching:Ft,batchingColor:Ft&&N._colorsTexture!==null,instancing:He,instancingColor:He&&N.instanceColor!==null,instancingMorph:He&&N.morphTexture!==null,outputColorSpace:Ce===null?a.outputColorSpace:Ce.isXRRenderTarget===!0?Ce.texture.colorSpace:qe.workingColorSpace,alphaToCoverage:!!x.alphaToCoverage,map:Re,matcap:rt,envMap:gt,envMapMode:gt&&V.mapping,envMapPMREM:Ze,envMapMaxLod:Ze?ze.length-1:null,envMapSize:Ze?ze[0].width:null,aoMap:Jt,lightMap:Lt,bumpMap:Cn,normalMap:xt,displacementMap:Xn,emissiveMap:$t,normalMapObjectSpace:xt&&x.normalMapType===e0,normalMapTangentSpace:xt&&x.normalMapType===Vo,packedNormalMap:xt&&x.normalMapType===Vo&&Ew(x.normalMap.format),metalnessMap:bn,roughnessMap:En,anisotropy:Rn,anisotropyMap:Be,clearcoat:O,clearcoatMap:A,clearcoatNormalMap:y,clearcoatRoughnessMap:B,diffuseRoughness:Pn,diffuseRoughnessMap:ee,dispersion:_t,retroreflection:St,iridescence:re,iridescenceMap:$,iridescenceThicknessMap:ie,sheen:Bt,sheenColorMap:oe,sheenRoughnessMap:Y,specularMap:K,specularColorMap:se,specularIntensityMap:ve,transmission:Pe,transmissionMap:R,thicknessMap:X,gradientMap:te,opaque:x.transparent===!1&&x.blending===fr&&x.alphaToCoverage===!1,alphaMap:ae,alphaTest:ce,alphaHash:de,combine:x.combine,mapUv:Re&&h(x.map.channel),aoMapUv:Jt&&h(x.aoMap.channel),lightMapUv:Lt&&h(x.lightMap.channel),bumpMapUv:Cn&&h(x.bumpMap.channel),normalMapUv:xt&&h(x.normalMap.channel),displacementMapUv:Xn&&h(x.displacementMap.channel),emissiveMapUv:$t&&h(x.emissiveMap.channel),metalnessMapUv:bn&&h(x.metalnessMap.channel),roughnessMapUv:En&&h(x.roughnessMap.channel),anisotropyMapUv:Be&&h(x.anisotropyMap.channel),clearcoatMapUv:A&&h(x.clearcoatMap.channel),clearcoatNormalMapUv:y&&h(x.clearcoatNormalMap.channel),clearcoatRoughnessMapUv:B&&h(x.clearcoatRoughnessMap.channel),diffuseRoughnessMapUv:ee&&h(x.diffuseRoughnessMap.channel),iridescenceMapUv:$&&h(x.iridescenceMap.channel),iridescenceThicknessMapUv:ie&&h(x.iridescenceThicknessMap.channel),sheenColorMapUv:oe&&h(x.sheenColorMap.channel),sheenRoughnessMapUv:Y&&h(x.sheenRoughnessMap.channel),specularMapUv:K&&h(x.specularMap.channel),specularColorMapUv:se&&h(x.specularColorMap.channel),specularIntensityMapUv:ve&&h(x.specularIntensityMap.channel),transmissionMapUv:R&&h(x.transmissionMap.channel),thicknessMapUv:X&&h(x.thicknessMap.channel),alphaMapUv:ae&&h(x.alphaMap.channel),vertexTangents:!!H.attributes.tangent&&(xt||Rn),vertexNormals:!!H.attributes.normal,vertexColors:x.vertexColors,vertexAlphas:x.vertexColors===!0&&!!H.attributes.color&&H.attributes.color.itemSize===4,pointsUvs:N.isPoints===!0&&!!H.attributes.uv&&(Re||ae),fog:!!D,useFog:x.fog===!0,fogExp2:!!D&&D.isFogExp2,flatShading:x.wireframe===!1&&(x.flatShading===!0||H.attributes.normal===void 0&&xt===!1&&(x.isMeshLambertMaterial||x.isMeshPhongMaterial||x.isMeshStandardMaterial||x.isMeshPhysicalMaterial)),sizeAttenuation:x.sizeAttenuation===!0,logarithmicDepthBuffer:d,reversedDepthBuffer:me,skinning:N.isSkinnedMesh===!0,hasPositionAttribute:H.attributes.position!==void 0,morphTargets:H.morphAttributes.position!==void 0,morphNormals:H.morphAttributes.normal!==void 0,morphColors:H.morphAttributes.color!==void 0,morphTargetsCount:xe,morphTextureStride:ye,numSunLights:M.sun.length,numDirLights:M.directional.length,numPointLights:M.point.length,numSpotLights:M.spot.length,numSpotLightMaps:M.spotLightMap.length,numRectAreaLights:M.rectArea.length,numHemiLights:M.hemi.length,numSunLightShadows:M.sunShadowMap.length,numDirLightShadows:M.directionalShadowMap.length,numPointLightShadows:M.pointShadowMap.length,numSpotLightShadows:M.spotShadowMap.length,numSpotLightShadowsWithMaps:M.numSpotLightShadowsWithMaps,numLightProbeGrids:U.filter(fe=>fe.texture!==null).length,numClippingPlanes:s.numPlanes,numClipIntersection:s.numIntersection,dithering:x.dithering,shadowMapEnabled:a.shadowMap.enabled&&F.length>0,shadowMapType:a.shadowMap.type,toneMapping:ne,decodeVideoTexture:Re&&x.map.isVideoTexture===!0&&qe.getTransfer(x.map.colorSpace)===nt,decodeVideoTextureEmissive:$t&&x.emissiveMap.isVideoTexture===!0&&qe.getTransfer(x.emissiveMap.colorSpace)===nt,premultipliedAlpha:x.premultipliedAlpha,doubleSided:x.side===kn,flipSided:x.side===pn,useDepthPacking:x.depthPacking>=0,depthPacking:x.depthPacking||0,index0AttributeName:x.index0AttributeName,extensionClipCullDistance:De&&x.extensions.clipCullDistance===!0&&t.has("WEBGL_clip_cull_distance"),extensionMultiDraw:(De&&x.extensions.multiDraw===!0||Ft)&&t.has("WEBGL_multi_draw"),rendererExtensionParallelShaderCompile:t.has("KHR_parallel_shader_compile"),customProgramCacheKey:x.customProgramCacheKey()};return Ie.vertexUv1s=l.has(1),Ie.vertexUv2s=l.has(2),Ie.vertexUv3s=l.has(3),l.clear(),Ie}function _(x){let M=[];if(x.shaderID?M.push(x.shaderID):(M.push(x.customVertexShaderID),M.push(x.customFragmentShaderID)),x.defines!==void 0)for(let F in x.defines)M.push(F),M.push(x.defines[F]);return x.isRawShaderMaterial===!1&&(g(M,x),p(M,x)),M.push(x.customProgramCacheKey),M.join()}function g(x,M){x.push(M.precision),x.push(M.outputColorSpace),x.push(M.envMapMode),x.push(M.envMapPMREM),x.push(M.envMapMaxLod),x.push(M.envMapSize),x.push(M.mapUv),x.push(M.alphaMapUv),x.push(M.lightMapUv),x.push(M.aoMapUv),x.push(M.bumpMapUv),x.push(M.normalMapUv),x.push(M.displacementMapUv),x.push(M.emissiveMapUv),x.push(M.metalnessMapUv),x.push(M.roughnessMapUv),x.push(M.anisotropyMapUv),x.push(M.clearcoatMapUv),x.push(M.clearcoatNormalMapUv),x.push(M.clearcoatRoughnessMapUv),x.push(M.diffuseRoughnessMapUv),x.push(M.iridescenceMapUv),x.push(M.iridescenceThicknessMapUv),x.push(M.sheenColorMapUv),x.push(M.sheenRoughnessMapUv),x.push(M.specularMapUv),x.push(M.specularColorMapUv),x.push(M.specularIntensityMapUv),x.push(M.transmissionMapUv),x.push(M.thicknessMapUv),x.push(M.combine),x.push(M.fogExp2),x.push(M.sizeAttenuation),x.push(M.morphTargetsCount),x.push(M.numSunLights),x.push(M.numDirLights),x.push(M.numPointLights),x.push(M.numSpotLights),x.push(M.numSpotLightMaps),x.push(M.numHemiLights),x.push(M.numRectAreaLights),x.push(M.numSunLightShadows),x.push(M.numDirLightShadows),x.push(M.numPointLightShadows),x.push(M.numSpotLightShadows),x.push(M.numSpotLightShadowsWithMaps),x.push(M.numLightProbeGrids),x.push(M.shadowMapType),x.push(M.toneMapping),x.push(M.numClippingPlanes),x.push(M.numClipIntersection),x.push(M.depthPacking)}function p(x,M){r.disableAll(),M.instancing&&r.enable(0),M.instancingColor&&r.enable(1),M.instancingMorph&&r.enable(2),M.matcap&&r.enable(3),M.envMap&&r.enable(4),M.normalMapObjectSpace&&r.enable(5),M.normalMapTangentSpace&&r.enable(6),M.clearcoat&&r.enable(7),M.iridescence&&r.enable(8),M.alphaTest&&r.enable(9),M.vertexColors&&r.enable(10),M.vertexAlphas&&r.enable(11),M.vertexUv1s&&r.enable(12),M.vertexUv2s&&r.enable(13),M.vertexUv3s&&r.enable(14),M.vertexTangents&&r.enable(15),M.anisotropy&&r.enable(16),M.alphaHash&&r.enable(17),M.batching&&r.enable(18),M.dispersion&&r.enable(19),M.retroreflection&&r.enable(24),M.diffuseRoughness&&r.enable(25),M.batchingColor&&r.enable(20),M.gradientMap&&r.enable(21),M.packedNormalMap&&r.enable(22),M.vertexNormals&&r.enable(23),x.push(r.mask),r.disableAll(),M.fog&&r.enable(0),M.useFog&&r.enable(1),M.flatShading&&r.enable(2),M.logarithmicDepthBuffer&&r.enable(3),M.reversedDepthBuffer&&r.enable(4),M.skinning&&r.enable(5),M.morphTargets&&r.enable(6),M.morphNormals&&r.enable(7),M.morphColors&&r.enable(8),M.premultipliedAlpha&&r.enable(9),M.shadowMapEnabled&&r.enable(10),M.doubleSided&&r.enable(11),M.flipSided&&r.enable(12),M.useDepthPacking&&r.enable(13),M.dithering&&r.enable(14),M.transmission&&r.enable(15),M.sheen&&r.enable(16),M.opaque&&r.enable(17),M.pointsUvs&&r.enable(18),M.decodeVideoTexture&&r.enable(19),M.decodeVideoTextureEmissive&&r.enable(20),M.alphaToCoverage&&r.enable(21),M.numLightProbeGrids>0&&r.enable(22),M.hasPositionAttribute&&r.enable(23),x.push(r.mask)}function S(x){let M=f[x.type],F;if(M){let C=va[M];F=h0.clone(C.uniforms)}else F=x.uniforms;return F}function I(x,M){let F=c.get(M);return F!==void 0?++F.usedTimes:(F=new Tw(a,M,x,i),u.push(F),c.set(M,F)),F}function b(x){if(--x.usedTimes===0){let M=u.indexOf(x);u[M]=u[u.length-1],u.pop(),c.delete(x.cacheKey),x.destroy()}}function w(x){o.remove(x)}function L(){o.dispose()}return{getParameters:m,getProgramCacheKey:_,getUniforms:S,acquireProgram:I,releaseProgram:b,releaseShaderCache:w,programs:u,dispose:L}}function Pw(){let a=new WeakMap;function e(r){return a.has(r)}function t(r){let o=a.get(r);return o===void 0&&(o={},a.set(r,o)),o}function n(r){a.delete(r)}function i(r,o,l){a.get(r)[o]=l}function s(){a=new WeakMap}return{has:e,get:t,remove:n,update:i,dispose:s}}function Dw(a,e){return a.groupOrder!==e.groupOrder?a.groupOrder-e.groupOrder:a.renderOrder!==e.renderOrder?a.renderOrder-e.renderOrder:a.material.id!==e.material.id?a.material.id-e.material.id:a.materialVariant!==e.materialVariant?a.materialVariant-e.materialVariant:a.z!==e.z?a.z-e.z:a.id-e.id}function D0(a,e){return a.groupOrder!==e.groupOrder?a.groupOrder-e.groupOrder:a.renderOrder!==e.renderOrder?a.renderOrder-e.renderOrder:a.z!==e.z?e.z-a.z:a.id-e.id}function F0(){let a=[],e=0,t=[],n=[],i=[];function s(){e=0,t.length=0,n.length=0,i.length=0}function r(f){let h=0;return f.isInstancedMesh&&(h+=2),f.isSkinnedMesh&&(h+=1),h}function o(f,h,m,_,g,p){let S=a[e];return S===void 0?(S={id:f.id,object:f,geometry:h,material:m,materialVariant:r(f),groupOrder:_,renderOrder:f.renderOrder,z:g,group:p},a[e]=S):(S.id=f.id,S.object=f,S.geometry=h,S.material=m,S.materialVariant=r(f),S.groupOrder=_,S.renderOrder=f.renderOrder,S.z=g,S.group=p),e++,S}function l(f,h,m,_,g,p,S){S.reversedDepth===!0&&(g=-g);let I=o(f,h,m,_,g,p);m.transmission>0?n.push(I):m.transparent===!0?i.push(I):t.push(I)}function u(f,h,m,_,g,p){let S=o(f,h,m,_,g,p);m.transmission>0?n.unshift(S):m.transparent===!0?i.unshift(S):t.unshift(S)}function c(f,h){t.length>1&&t.sort(f||Dw),n.length>1&&n.sort(h||D0),i.length>1&&i.sort(h||D0)}function d(){for(let f=e,h=a.length;f<h;f++){let m=a[f];if(m.id===null)break;m.id=null,m.object=null,m.geometry=null,m.material=null,m.group=null}}return{opaque:t,transmissive:n,transparent:i,init:s,push:l,unshift:u,finish:d,sort:c}}function Fw(){let a=new WeakMap;function e(n,i){let s=a.get(n),r;return s===void 0?(r=new F0,a.set(n,[r])):i>=s.length?(r=new F0,s.push(r)):r=s[i],r}function t(){a=new WeakMap}return{get:e,dispose:t}}function Ow(){let a={};return{get:function(e){if(a[e.id]!==void 0)return a[e.id];let t;switch(e.type){case"SunLight":case"DirectionalLight":t={direction:new T,color:new we};break;case"SpotLight":t={position:new T,direction:new T,color:new we,distance:0,coneCos:0,penumbraCos:0,decay:0};break;case"PointLight":t={position:new T,color:new we,distance:0,decay:0};break;case"HemisphereLight":t={direction:new T,skyColor:new we,groundColor:new we};break;case"RectAreaLight":t={color:new we,position:new T,halfWidth:new T,halfHeight:new T};break}return a[e.id]=t,t}}}function Nw(){let a={};return{get:function(e){if(a[e.id]!==void 0)return a[e.id];let t;switch(e.type){case"SunLight":case"DirectionalLight":t={shadowIntensity:1,shadowBias:0,shadowNormalBias:0,shadowRadius:1,shadowMapSize:new _e};break;case"SpotLight":t={shadowIntensity:1,shadowBias:0,shadowNormalBias:0,shadowRadius:1,shadowMapSize:new _e};break;case"PointLight":t={shadowIntensity:1,shadowBias:0,shadowNormalBias:0,shadowRadius:1,shadowMapSize:new _e,shadowCameraNear:1,shadowCameraFar:1e3};break}return a[e.id]=t,t}}}var Uw=0;function Bw(a,e){return(e.castShadow?2:0)-(a.castShadow?2:0)+(e.map?1:0)-(a.map?1:0)}function kw(a){let e=new Ow,t=Nw(),n={version:0,hash:{sunLength:-1,directionalLength:-1,pointLength:-1,spotLength:-1,rectAreaLength:-1,hemiLength:-1,numSunShadows:-1,numDirectionalShadows:-1,numPointShadows:-1,numSpotShadows:-1,numSpotMaps:-1},ambient:[0,0,0],sun:[],sunShadow:[],sunShadowMap:[],sunShadowMatrix:[],sunShadowCascade:[],directional:[],directionalShadow:[],directionalShadowMap:[],directionalShadowMatrix:[],spot:[],spotLightMap:[],spotShadow:[],spotShadowMap:[],spotLightMatrix:[],rectArea:[],rectAreaLTC1:null,rectAreaLTC2:null,point:[],pointShadow:[],pointShadowMap:[],pointShadowMatrix:[],hemi:[],numSpotLightShadowsWithMaps:0},i=new T,s=new Oe,r=new Oe;function o(u){let c=0,d=0,f=0,h=0,m=0,_=0,g=0,p=0,S=0,I=0,b=0,w=0,L=0,x=0,M=0,F=0;u.sort(Bw);for(let N=0,U=u.length;N<U;N++){let D=u[N],H=D.color,W=D.intensity,J=D.distance,V=null;if(D.shadow&&D.shadow.map&&(D.shadow.map.texture.format===mi?V=D.shadow.map.texture:V=D.shadow.map.depthTexture||D.shadow.map.texture),D.isAmbientLight)c+=H.r*W,d+=H.g*W,f+=H.b*W;else if(D.isSunLight){let j=e.get(D);if(j.color.copy(D.color).multiplyScalar(D.intensity),D.castShadow){let q=D.shadow,Q=t.get(D);Q.shadowIntensity=q.intensity,Q.shadowBias=q.bias,Q.shadowNormalBias=q.normalBias,Q.shadowRadius=q.radius,Q.shadowMapSize.copy(q.mapSize).multiply(q.getFrameExtents()),n.sunShadow[m]=Q,n.sunShadowMap[m]=V;let xe=q.getViewportCount();for(let ye=0;ye<xe;ye++)n.sunShadowMatrix[_+ye]=q.getMatrix(ye),n.sunShadowCascade[_+ye]=q._cascadeData[ye];_+=xe,m++}n.sun[h]=j,h++}else if(D.isDirectionalLight){let j=e.get(D);if(j.color.copy(D.color).multiplyScalar(D.intensity),D.castShadow){let q=D.shadow,Q=t.get(D);Q.shadowIntensity=q.intensity,Q.shadowBias=q.bias,Q.shadowNormalBias=q.normalBias,Q.shadowRadius=q.radius,Q.shadowMapSize=q.mapSize,n.directionalShadow[g]=Q,n.directionalShadowMap[g]=V,n.directionalShadowMatrix[g]=D.shadow.matrix,w++}n.directional[g]=j,g++}else if(D.isSpotLight){let j=e.get(D);j.position.setFromMatrixPosition(D.matrixWorld),j.color.copy(H).multiplyScalar(W),j.distance=J,j.coneCos=Math.cos(D.angle),j.penumbraCos=Math.cos(D.angle*(1-D.penumbra)),j.decay=D.decay,n.spot[S]=j;let q=D.shadow;if(D.map&&(n.spotLightMap[M]=D.map,M++,q.updateMatrices(D),D.castShadow&&F++),n.spotLightMatrix[S]=q.matrix,D.castShadow){let Q=t.get(D);Q.shadowIntensity=q.intensity,Q.shadowBias=q.bias,Q.shadowNormalBias=q.normalBias,Q.shadowRadius=q.radius,Q.shadowMapSize=q.mapSize,n.spotShadow[S]=Q,n.spotShadowMap[S]=V,x++}S++}else if(D.isRectAreaLight){let j=e.get(D);j.color.copy(H).multiplyScalar(W),j.halfWidth.set(D.width*.5,0,0),j.halfHeight.set(0,D.height*.5,0),n.rectArea[I]=j,I++}else if(D.isPointLight){let j=e.get(D);if(j.color.copy(D.color).multiplyScalar(D.intensity),j.distance=D.distance,j.decay=D.decay,D.castShadow){let q=D.shadow,Q=t.get(D);Q.shadowIntensity=q.intensity,Q.shadowBias=q.bias,Q.shadowNormalBias=q.normalBias,Q.shadowRadius=q.radius,Q.shadowMapSize=q.mapSize,Q.shadowCameraNear=q.camera.near,Q.shadowCameraFar=q.camera.far,n.pointShadow[p]=Q,n.pointShadowMap[p]=V,n.pointShadowMatrix[p]=D.shadow.matrix,L++}n.point[p]=j,p++}else if(D.isHemisphereLight){let j=e.get(D);j.skyColor.copy(D.color).multiplyScalar(W),j.groundColor.copy(D.groundColor).multiplyScalar(W),n.hemi[b]=j,b++}}I>0&&(a.has("OES_texture_float_linear")===!0?(n.rectAreaLTC1=he.LTC_FLOAT_1,n.rectAreaLTC2=he.LTC_FLOAT_2):(n.rectAreaLTC1=he.LTC_HALF_1,n.rectAreaLTC2=he.LTC_HALF_2)),n.ambient[0]=c,n.ambient[1]=d,n.ambient[2]=f;let C=n.hash;(C.sunLength!==h||C.directionalLength!==g||C.pointLength!==p||C.spotLength!==S||C.rectAreaLength!==I||C.hemiLength!==b||C.numSunShadows!==m||C.numDirectionalShadows!==w||C.numPointShadows!==L||C.numSpotShadows!==x||C.numSpotMaps!==M)&&(n.sun.length=h,n.directional.length=g,n.spot.length=S,n.rectArea.length=I,n.point.length=p,n.hemi.length=b,n.sunShadow.length=m,n.sunShadowMap.length=m,n.sunShadowMatrix.length=_,n.sunShadowCascade.length=_,n.directionalShadow.length=w,n.directionalShadowMap.length=w,n.directionalShadowMatrix.length=w,n.pointShadow.length=L,n.pointShadowMap.length=L,n.pointShadowMatrix.length=L,n.spotShadow.length=x,n.spotShadowMap.length=x,n.spotLightMatrix.length=x+M-F,n.spotLightMap.length=M,n.numSpotLightShadowsWithMaps=F,C.sunLength=h,C.directionalLength=g,C.pointLength=p,C.spotLength=S,C.rectAreaLength=I,C.hemiLength=b,C.numSunShadows=m,C.numDirectionalShadows=w,C.numPointShadows=L,C.numSpotShadows=x,C.numSpotMaps=M,n.version=Uw++)}function l(u,c){let d=0,f=0,h=0,m=0,_=0,g=0,p=c.matrixWorldInverse;for(let S=0,I=u.length;S<I;S++){let b=u[S];if(b.isSunLight){let w=n.sun[d];w.direction.setFromMatrixPosition(b.matrixWorld),w.direction.transformDirection(p),d++}else if(b.isDirectionalLight){let w=n.directional[f];w.direction.setFromMatrixPosition(b.matrixWorld),i.setFromMatrixPosition(b.target.matrixWorld),w.direction.sub(i),w.direction.transformDirection(p),f++}else if(b.isSpotLight){let w=n.spot[m];w.position.setFromMatrixPosition(b.matrixWorld),w.position.applyMatrix4(p),w.direction.setFromMatrixPosition(b.matrixWorld),i.setFromMatrixPosition(b.target.matrixWorld),w.direction.sub(i),w.direction.transformDirection(p),m++}else if(b.isRectAreaLight){let w=n.rectArea[_];w.position.setFromMatrixPosition(b.matrixWorld),w.position.applyMatrix4(p),r.identity(),s.copy(b.matrixWorld),s.premultiply(p),r.extractRotation(s),w.halfWidth.set(b.width*.5,0,0),w.halfHeight.set(0,b.height*.5,0),w.halfWidth.applyMatrix4(r),w.halfHeight.applyMatrix4(r),_++}else if(b.isPointLight){let w=n.point[h];w.position.setFromMatrixPosition(b.matrixWorld),w.position.applyMatrix4(p),h++}else if(b.isHemisphereLight){let w=n.hemi[g];w.direction.setFromMatrixPosition(b.matrixWorld),w.direction.transformDirection(p),g++}}}return{setup:o,setupView:l,state:n}}function O0(a){let e=new kw(a),t=[],n=[],i=[];function s(d){c.camera=d,t.length=0,n.length=0,i.length=0}function r(d){d.isLightProbeGrid?i.push(d):t.push(d)}function o(d){n.push(d)}function l(){e.setup(t),i.sort((d,f)=>d.priority-f.priority||d.id-f.id)}function u(d){e.setupView(t,d)}let c={lightsArray:t,shadowsArray:n,lightProbeGridArray:i,camera:null,lights:e,transmissionRenderTarget:{},textureUnits:0};return{init:s,state:c,setupLights:l,setupLightsView:u,pushLight:r,pushShadow:o}}function Hw(a){let e=new WeakMap;function t(i,s=0){let r=e.get(i),o;return r===void 0?(o=new O0(a),e.set(i,[o])):s>=r.length?(o=new O0(a),r.push(o)):o=r[s],o}function n(){e=new WeakMap}return{get:t,dispose:n}}var zw=`void main() {
	gl_Position = vec4( position, 1.0 );
}`,Gw=`uniform sampler2D shadow_pass;
uniform vec2 resolution;
uniform float radius;
void main() {
	const float samples = float( VSM_SAMPLES );
	float mean = 0.0;
	float squared_mean = 0.0;
	float uvStride = samples <= 1.0 ? 0.0 : 2.0 / ( samples - 1.0 );
	float uvStart = samples <= 1.0 ? 0.0 : - 1.0;
	for ( float i = 0.0; i < samples; i ++ ) {
		float uvOffset = uvStart + i * uvStride;
		#ifdef HORIZONTAL_PASS
			vec2 distribution = textureLod( shadow_pass, ( gl_FragCoord.xy + vec2( uvOffset, 0.0 ) * radius ) / resolution, 0.0 ).rg;
			mean += distribution.x;
			squared_mean += distribution.y * distribution.y + distribution.x * distribution.x;
		#else
			float depth = textureLod( shadow_pass, ( gl_FragCoord.xy + vec2( 0.0, uvOffset ) * radius ) / resolution, 0.0 ).r;
			mean += depth;
			squared_mean += depth * depth;
		#endif
	}
	mean = mean / samples;
	squared_mean = squared_mean / samples;
	float std_dev = sqrt( max( 0.0, squared_mean - mean * mean ) );
	gl_FragColor = vec4( mean, std_dev, 0.0, 1.0 );
}`,Vw=[new T(1,0,0),new T(-1,0,0),new T(0,1,0),new T(0,-1,0),new T(0,0,1),new T(0,0,-1)],Ww=[new T(0,-1,0),new T(0,-1,0),new T(0,0,1),new T(0,0,-1),new T(0,-1,0),new T(0,-1,0)],N0=new Oe,qo=new T,mp=new T;function qw(a,e,t){let n=new li,i=new _e,s=new _e,r=new je,o=new or,l=new Yu,u={},c=t.maxTextureSize,d={[ma]:pn,[pn]:ma,[kn]:kn},f=new fa({defines:{VSM_SAMPLES:8},uniforms:{shadow_pass:{value:null},resolution:{value:new _e},radius:{value:4}},vertexShader:zw,fragmentShader:Gw}),h=f.clone();h.defines.HORIZONTAL_PASS=1;let m=new mt;m.setAttribute("position",new Ut(new Float32Array([-1,-1,.5,3,-1,.5,-1,3,.5]),3));let _=new ct(m,f),g=this;this.enabled=!1,this.autoUpdate=!0,this.needsUpdate=!1,this.type=Po;let p=this.type;this.render=function(L,x,M){if(g.enabled===!1||g.autoUpdate===!1&&g.needsUpdate===!1||L.length===0)return;this.type===Ex&&(Se("WebGLShadowMap: PCFSoftShadowMap has been removed. Using PCFShadowMap instead."),this.type=Po);let F=a.getRenderTarget(),C=a.getActiveCubeFace(),N=a.getActiveMipmapLevel(),U=a.state;U.setBlending(Qi),U.buffers.depth.getReversed()===!0?U.buffers.color.setClear(0,0,0,0):U.buffers.color.setClear(1,1,1,1),U.buffers.depth.setTest(!0),U.setScissorTest(!1);let D=p!==this.type;D&&x.traverse(function(H){H.material&&(Array.isArray(H.material)?H.material.forEach(W=>W.needsUpdate=!0):H.material.needsUpdate=!0)});for(let H=0,W=L.length;H<W;H++){let J=L[H],V=J.shadow;if(V===void 0){Se("WebGLShadowMap:",J,"has no shadow.");continue}if(V.autoUpdate===!1&&V.needsUpdate===!1)continue;i.copy(V.mapSize);let j=V.getFrameExtents();i.multiply(j),s.copy(V.mapSize),(i.x>c||i.y>c)&&(i.x>c&&(s.x=Math.floor(c/j.x),i.x=s.x*j.x,V.mapSize.x=s.x),i.y>c&&(s.y=Math.floor(c/j.y),i.y=s.y*j.y,V.mapSize.y=s.y));let q=a.state.buffers.depth.getReversed();if(V.camera._reversedDepth=q,V.map===null||D===!0){if(V.map!==null&&(V.map.depthTexture!==null&&(V.map.depthTexture.dispose(),V.map.depthTexture=null),V.map.dispose()),this.type===dr){if(J.isPointLight){Se("WebGLShadowMap: VSM shadow maps are not supported for PointLights. Use PCF or BasicShadowMap instead.");continue}V.map=new In(i.x,i.y,{format:mi,type:na,minFilter:zt,magFilter:zt,generateMipmaps:!1}),V.map.texture.name=J.name+".shadowMap",V.map.depthTexture=new Fa(i.x,i.y,rn),V.map.depthTexture.name=J.name+".shadowMapDepth",V.map.depthTexture.format=ua,V.map.depthTexture.compareFunction=null,V.map.depthTexture.minFilter=ft,V.map.depthTexture.magFilter=ft}else J.isPointLight?(V.map=new Yo(i.x),V.map.depthTexture=new mo(i.x,ta)):(V.map=new In(i.x,i.y),V.map.depthTexture=new Fa(i.x,i.y,ta)),V.map.depthTexture.name=J.name+".shadowMap",V.map.depthTexture.format=ua,this.type===Po?(V.map.depthTexture.compareFunction=q?ap:np,V.map.depthTexture.minFilter=zt,V.map.depthTexture.magFilter=zt):(V.map.depthTexture.compareFunction=null,V.map.depthTexture.minFilter=ft,V.map.depthTexture.magFilter=ft);V.camera.updateProjectionMatrix()}V.map.isWebGLCubeRenderTarget!==!0&&(V.map.width!==i.x||V.map.height!==i.y)&&V.map.setSize(i.x,i.y);let Q=V.map.isWebGLCubeRenderTarget?6:V.getViewportCount();J.isPointLight!==!0&&V.updateMatrices(J,M);let xe=(V.camera.layers.mask&4294967294)!==0?V.camera.layers:M.layers;for(let ye=0;ye<Q;ye++){let Ke=V.getCamera(ye);if(J.isPointLight){let Z=V.camera,pe=V.matrix,Me=J.distance||Z.far;Me!==Z.far&&(Z.far=Me,Z.updateProjectionMatrix()),qo.setFromMatrixPosition(J.matrixWorld),Z.position.copy(qo),mp.copy(Z.position),mp.add(Vw[ye]),Z.up.copy(Ww[ye]),Z.lookAt(mp),Z.updateMatrixWorld(),pe.makeTranslation(-qo.x,-qo.y,-qo.z),N0.multiplyMatrices(Z.projectionMatrix,Z.matrixWorldInverse),V._frustum.setFromProjectionMatrix(N0,Z.coordinateSystem,Z.reversedDepth)}if(V.map.isWebGLCubeRenderTarget)a.setRenderTarget(V.map,ye),a.clear();else{ye===0&&(a.setRenderTarget(V.map),a.clear());let Z=V.getViewport(ye);r.set(s.x*Z.x,s.y*Z.y,s.x*Z.z,s.y*Z.w),U.viewport(r)}n=V.getFrustum(ye),b(x,M,Ke,J,xe,this.type)}V.isPointLightShadow!==!0&&this.type===dr&&S(V,M),V.needsUpdate=!1}p=this.type,g.needsUpdate=!1,a.setRenderTarget(F,C,N)};function S(L,x){let M=e.update(_);f.defines.VSM_SAMPLES!==L.blurSamples&&(f.defines.VSM_SAMPLES=L.blurSamples,h.defines.VSM_SAMPLES=L.blurSamples,f.needsUpdate=!0,h.needsUpdate=!0),L.mapPass===null?L.mapPass=new In(i.x,i.y,{format:mi,type:na}):(L.mapPass.width!==L.map.width||L.mapPass.height!==L.map.height)&&L.mapPass.setSize(L.map.width,L.map.height),f.uniforms.shadow_pass.value=L.map.depthTexture,f.uniforms.resolution.value.set(L.map.width,L.map.height),f.uniforms.radius.value=L.radius,a.setRenderTarget(L.mapPass),a.clear(),a.renderBufferDirect(x,null,M,f,_,null),h.uniforms.shadow_pass.value=L.mapPass.texture,h.uniforms.resolution.value.set(L.map.width,L.map.height),h.uniforms.radius.value=L.radius,a.setRenderTarget(L.map),a.clear(),a.renderBufferDirect(x,null,M,h,_,null)}function I(L,x,M,F){let C=null,N=M.isPointLight===!0?L.customDistanceMaterial:L.customDepthMaterial;if(N!==void 0)C=N;else if(C=M.isPointLight===!0?l:o,a.localClippingEnabled&&x.clipShadows===!0&&Array.isArray(x.clippingPlanes)&&x.clippingPlanes.length!==0||x.displacementMap&&x.displacementScale!==0||x.alphaMap&&x.alphaTest>0||x.map&&x.alphaTest>0||x.alphaToCoverage===!0){let U=C.uuid,D=x.uuid,H=u[U];H===void 0&&(H={},u[U]=H);let W=H[D];W===void 0&&(W=C.clone(),H[D]=W,x.addEventListener("dispose",w)),C=W}if(C.visible=x.visible,C.wireframe=x.wireframe,F===dr?C.side=x.shadowSide!==null?x.shadowSide:x.side:C.side=x.shadowSide!==null?x.shadowSide:d[x.side],C.alphaMap=x.alphaMap,C.alphaTest=x.alphaToCoverage===!0?.5:x.alphaTest,C.map=x.map,C.clipShadows=x.clipShadows,C.clippingPlanes=x.clippingPlanes,C.clipIntersection=x.clipIntersection,C.displacementMap=x.displacementMap,C.displacementScale=x.displacementScale,C.displacementBias=x.displacementBias,C.wireframeLinewidth=x.wireframeLinewidth,C.linewidth=x.linewidth,M.isPointLight===!0&&C.isMeshDistanceMaterial===!0){let U=a.properties.get(C);U.light=M}return C}function b(L,x,M,F,C,N){if(L.visible===!1)return;if(L.layers.test(C)&&(L.isMesh||L.isLine||L.isPoints)&&(L.castShadow||L.receiveShadow&&N===dr)&&(!L.frustumCulled||L.intersectsFrustum(n))){L.modelViewMatrix.multiplyMatrices(M.matrixWorldInverse,L.matrixWorld);let H=e.update(L),W=L.material;if(Array.isArray(W)){let J=H.groups;for(let V=0,j=J.length;V<j;V++){let q=J[V],Q=W[q.materialIndex];if(Q&&Q.visible){let xe=I(L,Q,F,N);L.onBeforeShadow(a,L,x,M,H,xe,q),a.renderBufferDirect(M,null,H,xe,L,q),L.onAfterShadow(a,L,x,M,H,xe,q)}}}else if(W.visible){let J=I(L,W,F,N);L.onBeforeShadow(a,L,x,M,H,J,null),a.renderBufferDirect(M,null,H,J,L,null),L.onAfterShadow(a,L,x,M,H,J,null)}}let D=L.children;for(let H=0,W=D.length;H<W;H++)b(D[H],x,M,F,C,N)}function w(L){L.target.removeEventListener("dispose",w);for(let M in u){let F=u[M],C=L.target.uuid;C in F&&(F[C].dispose(),delete F[C])}}}function Xw(a,e){function t(){let R=!1,X=new je,te=null,ae=new je(0,0,0,0);return{setMask:function(ce){te!==ce&&!R&&(a.colorMask(ce,ce,ce,ce),te=ce)},setLocked:function(ce){R=ce},setClear:function(ce,de,De,ne,ze){ze===!0&&(ce*=ne,de*=ne,De*=ne),X.set(ce,de,De,ne),ae.equals(X)===!1&&(a.clearColor(ce,de,De,ne),ae.copy(X))},reset:function(){R=!1,te=null,ae.set(-1,0,0,0)}}}function n(){let R=!1,X=!1,te=null,ae=null,ce=null;return{setReversed:function(de){if(X!==de){let De=e.get("EXT_clip_control");de?De.clipControlEXT(De.LOWER_LEFT_EXT,De.ZERO_TO_ONE_EXT):De.clipControlEXT(De.LOWER_LEFT_EXT,De.NEGATIVE_ONE_TO_ONE_EXT),X=de;let ne=ce;ce=null,this.setClear(ne)}},getReversed:function(){return X},setTest:function(de){de?me(a.DEPTH_TEST):He(a.DEPTH_TEST)},setMask:function(de){te!==de&&!R&&(a.depthMask(de),te=de)},setFunc:function(de){if(X&&(de=c0[de]),ae!==de){switch(de){case Du:a.depthFunc(a.NEVER);break;case Fu:a.depthFunc(a.ALWAYS);break;case Ou:a.depthFunc(a.LESS);break;case qs:a.depthFunc(a.LEQUAL);break;case Nu:a.depthFunc(a.EQUAL);break;case Uu:a.depthFunc(a.GEQUAL);break;case Bu:a.depthFunc(a.GREATER);break;case ku:a.depthFunc(a.NOTEQUAL);break;default:a.depthFunc(a.LEQUAL)}ae=de}},setLocked:function(de){R=de},setClear:function(de){ce!==de&&(ce=de,X&&(de=1-de),a.clearDepth(de))},reset:function(){R=!1,te=null,ae=null,ce=null,X=!1}}}function i(){let R=!1,X=null,te=null,ae=null,ce=null,de=null,De=null,ne=null,ze=null;return{setTest:function(Ie){R||(Ie?me(a.STENCIL_TEST):He(a.STENCIL_TEST))},setMask:function(Ie){X!==Ie&&!R&&(a.stencilMask(Ie),X=Ie)},setFunc:function(Ie,fe,Ge){(te!==Ie||ae!==fe||ce!==Ge)&&(a.stencilFunc(Ie,fe,Ge),te=Ie,ae=fe,ce=Ge)},setOp:function(Ie,fe,Ge){(de!==Ie||De!==fe||ne!==Ge)&&(a.stencilOp(Ie,fe,Ge),de=Ie,De=fe,ne=Ge)},setLocked:function(Ie){R=Ie},setClear:function(Ie){ze!==Ie&&(a.clearStencil(Ie),ze=Ie)},reset:function(){R=!1,X=null,te=null,ae=null,ce=null,de=null,De=null,ne=null,ze=null}}}let s=new t,r=new n,o=new i,l={},u=new WeakMap,c={},d={},f={},h=new WeakMap,m=[],_=null,g=!1,p=null,S=null,I=null,b=null,w=null,L=null,x=null,M=new we(0,0,0),F=0,C=!1,N=null,U=null,D=null,H=null,W=null,J=a.getParameter(a.MAX_COMBINED_TEXTURE_IMAGE_UNITS),V=!1,j=0,q=a.getParameter(a.VERSION);q.indexOf("WebGL")!==-1?(j=parseFloat(/^WebGL (\d)/.exec(q)[1]),V=j>=1):q.indexOf("OpenGL ES")!==-1&&(j=parseFloat(/^OpenGL ES (\d)/.exec(q)[1]),V=j>=2);let Q=null,xe={},ye=a.getParameter(a.SCISSOR_BOX),Ke=a.getParameter(a.VIEWPORT),Z=new je().fromArray(ye),pe=new je().fromArray(Ke);function Me(R,X,te,ae){let ce=new Uint8Array(4),de=a.createTexture();a.bindTexture(R,de),a.texParameteri(R,a.TEXTURE_MIN_FILTER,a.NEAREST),a.texParameteri(R,a.TEXTURE_MAG_FILTER,a.NEAREST);for(let De=0;De<te;De++)R===a.TEXTURE_3D||R===a.TEXTURE_2D_ARRAY?a.texImage3D(X,0,a.RGBA,1,1,ae,0,a.RGBA,a.UNSIGNED_BYTE,ce):a.texImage2D(X+De,0,a.RGBA,1,1,0,a.RGBA,a.UNSIGNED_BYTE,ce);return de}let Ce={};Ce[a.TEXTURE_2D]=Me(a.TEXTURE_2D,a.TEXTURE_2D,1),Ce[a.TEXTURE_CUBE_MAP]=Me(a.TEXTURE_CUBE_MAP,a.TEXTURE_CUBE_MAP_POSITIVE_X,6),Ce[a.TEXTURE_2D_ARRAY]=Me(a.TEXTURE_2D_ARRAY,a.TEXTURE_2D_ARRAY,1,1),Ce[a.TEXTURE_3D]=Me(a.TEXTURE_3D,a.TEXTURE_3D,1,1),s.setClear(0,0,0,1),r.setClear(1),o.setClear(0),me(a.DEPTH_TEST),r.setFunc(qs),xt(!1),Xn(Oh),me(a.CULL_FACE),Lt(Qi);function me(R){c[R]!==!0&&(a.enable(R),c[R]=!0)}function He(R){c[R]!==!1&&(a.disable(R),c[R]=!1)}function Ft(R,X){return R===a.FRAMEBUFFER?f[a.DRAW_FRAMEBUFFER]===X&&f[a.READ_FRAMEBUFFER]===X?!1:(a.bindFramebuffer(a.FRAMEBUFFER,X),f[a.DRAW_FRAMEBUFFER]=X,f[a.READ_FRAMEBUFFER]=X,!0):f[R]===X?!1:(a.bindFramebuffer(R,X),f[R]=X,!0)}function Re(R){return R===a.FRAMEBUFFER&&(R=a.DRAW_FRAMEBUFFER),f[R]||null}function rt(R,X){let te=m,ae=!1;if(R){te=h.get(X),te===void 0&&(te=[],h.set(X,te));let ce=R.textures;if(te.length!==ce.length||te[0]!==a.COLOR_ATTACHMENT0){for(let de=0,De=ce.length;de<De;de++)te[de]=a.COLOR_ATTACHMENT0+de;te.length=ce.length,ae=!0}}else te[0]!==a.BACK&&(te[0]=a.BACK,ae=!0);ae&&a.drawBuffers(te)}function gt(R){return _!==R?(a.useProgram(R),_=R,!0):!1}let Ze={[es]:a.FUNC_ADD,[Px]:a.FUNC_SUBTRACT,[Dx]:a.FUNC_REVERSE_SUBTRACT};Ze[Fx]=a.MIN,Ze[Ox]=a.MAX;let Jt={[Nx]:a.ZERO,[Ux]:a.ONE,[Bx]:a.SRC_COLOR,[kh]:a.SRC_ALPHA,[Wx]:a.SRC_ALPHA_SATURATE,[Gx]:a.DST_COLOR,[Hx]:a.DST_ALPHA,[kx]:a.ONE_MINUS_SRC_COLOR,[Hh]:a.ONE_MINUS_SRC_ALPHA,[Vx]:a.ONE_MINUS_DST_COLOR,[zx]:a.ONE_MINUS_DST_ALPHA,[qx]:a.CONSTANT_COLOR,[Xx]:a.ONE_MINUS_CONSTANT_COLOR,[Yx]:a.CONSTANT_ALPHA,[Kx]:a.ONE_MINUS_CONSTANT_ALPHA};function Lt(R,X,te,ae,ce,de,De,ne,ze,Ie){if(R===Qi){g===!0&&(He(a.BLEND),g=!1);return}if(g===!1&&(me(a.BLEND),g=!0),R!==Rx){if(R!==p||Ie!==C){if((S!==es||w!==es)&&(a.blendEquation(a.FUNC_ADD),S=es,w=es),Ie)switch(R){case fr:a.blendFuncSeparate(a.ONE,a.ONE_MINUS_SRC_ALPHA,a.ONE,a.ONE_MINUS_SRC_ALPHA);break;case Nh:a.blendFunc(a.ONE,a.ONE);break;case Uh:a.blendFuncSeparate(a.ZERO,a.ONE_MINUS_SRC_COLOR,a.ZERO,a.ONE);break;case Bh:a.blendFuncSeparate(a.DST_COLOR,a.ONE_MINUS_SRC_ALPHA,a.ZERO,a.ONE);break;default:Ee("WebGLState: Invalid blending: ",R);break}else switch(R){case fr:a.blendFuncSeparate(a.SRC_ALPHA,a.ONE_MINUS_SRC_ALPHA,a.ONE,a.ONE_MINUS_SRC_ALPHA);break;case Nh:a.blendFuncSeparate(a.SRC_ALPHA,a.ONE,a.ONE,a.ONE);break;case Uh:Ee("WebGLState: SubtractiveBlending requires material.premultipliedAlpha = true");break;case Bh:Ee("WebGLState: MultiplyBlending requires material.premultipliedAlpha = true");break;default:Ee("WebGLState: Invalid blending: ",R);break}I=null,b=null,L=null,x=null,M.set(0,0,0),F=0,p=R,C=Ie}return}ce=ce||X,de=de||te,De=De||ae,(X!==S||ce!==w)&&(a.blendEquationSeparate(Ze[X],Ze[ce]),S=X,w=ce),(te!==I||ae!==b||de!==L||De!==x)&&(a.blendFuncSeparate(Jt[te],Jt[ae],Jt[de],Jt[De]),I=te,b=ae,L=de,x=De),(ne.equals(M)===!1||ze!==F)&&(a.blendColor(ne.r,ne.g,ne.b,ze),M.copy(ne),F=ze),p=R,C=!1}function Cn(R,X){R.side===kn?He(a.CULL_FACE):me(a.CULL_FACE);let te=R.side===pn;X&&(te=!te),xt(te),R.blending===fr&&R.transparent===!1?Lt(Qi):Lt(R.blending,R.blendEquation,R.blendSrc,R.blendDst,R.blendEquationAlpha,R.blendSrcAlpha,R.blendDstAlpha,R.blendColor,R.blendAlpha,R.premultipliedAlpha),r.setFunc(R.depthFunc),r.setTest(R.depthTest),r.setMask(R.depthWrite),s.setMask(R.colorWrite);let ae=R.stencilWrite;o.setTest(ae),ae&&(o.setMask(R.stencilWriteMask),o.setFunc(R.stencilFunc,R.stencilRef,R.stencilFuncMask),o.setOp(R.stencilFail,R.stencilZFail,R.stencilZPass)),bn(R.polygonOffset,R.polygonOffsetFactor,R.polygonOffsetUnits),R.alphaToCoverage===!0?me(a.SAMPLE_ALPHA_TO_COVERAGE):He(a.SAMPLE_ALPHA_TO_COVERAGE)}function xt(R){N!==R&&(R?a.frontFace(a.CW):a.frontFace(a.CCW),N=R)}function Xn(R){R!==Tx?(me(a.CULL_FACE),R!==U&&(R===Oh?a.cullFace(a.BACK):R===Cx?a.cullFace(a.FRONT):a.cullFace(a.FRONT_AND_BACK))):He(a.CULL_FACE),U=R}function $t(R){R!==D&&(V&&a.lineWidth(R),D=R)}function bn(R,X,te){R?(me(a.POLYGON_OFFSET_FILL),(H!==X||W!==te)&&(H=X,W=te,r.getReversed()&&(X=-X,te=-te),a.polygonOffset(X,te))):He(a.POLYGON_OFFSET_FILL)}function En(R){R?me(a.SCISSOR_TEST):He(a.SCISSOR_TEST)}function Rn(R){R===void 0&&(R=a.TEXTURE0+J-1),Q!==R&&(a.activeTexture(R),Q=R)}function O(R,X,te){te===void 0&&(Q===null?te=a.TEXTURE0+J-1:te=Q);let ae=xe[te];ae===void 0&&(ae={type:void 0,texture:void 0},xe[te]=ae),(ae.type!==R||ae.texture!==X)&&(Q!==te&&(a.activeTexture(te),Q=te),a.bindTexture(R,X||Ce[R]),ae.type=R,ae.texture=X)}function Pn(){let R=xe[Q];R!==void 0&&R.type!==void 0&&(a.bindTexture(R.type,null),R.type=void 0,R.texture=void 0)}function _t(){try{a.compressedTexImage2D(...arguments)}catch(R){Ee("WebGLState:",R)}}function St(){try{a.compressedTexImage3D(...arguments)}catch(R){Ee("WebGLState:",R)}}function re(){try{a.texSubImage2D(...arguments)}catch(R){Ee("WebGLState:",R)}}function Bt(){try{a.texSubImage3D(...arguments)}catch(R){Ee("WebGLState:",R)}}function Pe(){try{a.compressedTexSubImage2D(...arguments)}catch(R){Ee("WebGLState:",R)}}function Be(){try{a.compressedTexSubImage3D(...arguments)}catch(R){Ee("WebGLState:",R)}}function A(){try{a.texStorage2D(...arguments)}catch(R){Ee("WebGLState:",R)}}function y(){try{a.texStorage3D(...arguments)}catch(R){Ee("WebGLState:",R)}}function B(){try{a.texImage2D(...arguments)}catch(R){Ee("WebGLState:",R)}}function ee(){try{a.texImage3D(...arguments)}catch(R){Ee("WebGLState:",R)}}function $(R){return d[R]!==void 0?d[R]:a.getParameter(R)}function ie(R,X){d[R]!==X&&(a.pixelStorei(R,X),d[R]=X)}function oe(R){Z.equals(R)===!1&&(a.scissor(R.x,R.y,R.z,R.w),Z.copy(R))}function Y(R){pe.equals(R)===!1&&(a.viewport(R.x,R.y,R.z,R.w),pe.copy(R))}function K(R,X){let te=u.get(X);te===void 0&&(te=new WeakMap,u.set(X,te));let ae=te.get(R);ae===void 0&&(ae=a.getUniformBlockIndex(X,R.name),a.uniformBlockBinding(X,ae,ae),te.set(R,ae))}function se(R,X,te){let ce=u.get(X).get(R);l[ce]!==te&&(a.bindBufferBase(a.UNIFORM_BUFFER,ce,te),l[ce]=te)}function ve(){a.disable(a.BLEND),a.disable(a.CULL_FACE),a.disable(a.DEPTH_TEST),a.disable(a.POLYGON_OFFSET_FILL),a.disable(a.SCISSOR_TEST),a.disable(a.STENCIL_TEST),a.disable(a.SAMPLE_ALPHA_TO_COVERAGE),a.blendEquation(a.FUNC_ADD),a.blendFunc(a.ONE,a.ZERO),a.blendFuncSeparate(a.ONE,a.ZERO,a.ONE,a.ZERO),a.blendColor(0,0,0,0),a.colorMask(!0,!0,!0,!0),a.clearColor(0,0,0,0),a.depthMask(!0),a.depthFunc(a.LESS),r.setReversed(!1),a.clearDepth(1),a.stencilMask(4294967295),a.stencilFunc(a.ALWAYS,0,4294967295),a.stencilOp(a.KEEP,a.KEEP,a.KEEP),a.clearStencil(0),a.cullFace(a.BACK),a.frontFace(a.CCW),a.polygonOffset(0,0),a.activeTexture(a.TEXTURE0),a.bindFramebuffer(a.FRAMEBUFFER,null),a.bindFramebuffer(a.DRAW_FRAMEBUFFER,null),a.bindFramebuffer(a.READ_FRAMEBUFFER,null),a.useProgram(null),a.lineWidth(1),a.scissor(0,0,a.canvas.width,a.canvas.height),a.viewport(0,0,a.canvas.width,a.canvas.height),a.pixelStorei(a.PACK_ALIGNMENT,4),a.pixelStorei(a.UNPACK_ALIGNMENT,4),a.pixelStorei(a.UNPACK_FLIP_Y_WEBGL,!1),a.pixelStorei(a.UNPACK_PREMULTIPLY_ALPHA_WEBGL,!1),a.pixelStorei(a.UNPACK_COLORSPACE_CONVERSION_WEBGL,a.BROWSER_DEFAULT_WEBGL),a.pixelStorei(a.PACK_ROW_LENGTH,0),a.pixelStorei(a.PACK_SKIP_PIXELS,0),a.pixelStorei(a.PACK_SKIP_ROWS,0),a.pixelStorei(a.UNPACK_ROW_LENGTH,0),a.pixelStorei(a.UNPACK_IMAGE_HEIGHT,0),a.pixelStorei(a.UNPACK_SKIP_PIXELS,0),a.pixelStorei(a.UNPACK_SKIP_ROWS,0),a.pixelStorei(a.UNPACK_SKIP_IMAGES,0),c={},d={},Q=null,xe={},f={},l={},h=new WeakMap,m=[],_=null,g=!1,p=null,S=null,I=null,b=null,w=null,L=null,x=null,M=new we(0,0,0),F=0,C=!1,N=null,U=null,D=null,H=null,W=null,Z.set(0,0,a.canvas.width,a.canvas.height),pe.set(0,0,a.canvas.width,a.canvas.height),s.reset(),r.reset(),o.reset()}return{buffers:{color:s,depth:r,stencil:o},enable:me,disable:He,bindFramebuffer:Ft,getBoundFramebuffer:Re,drawBuffers:rt,useProgram:gt,setBlending:Lt,setMaterial:Cn,setFlipSided:xt,setCullFace:Xn,setLineWidth:$t,setPolygonOffset:bn,setScissorTest:En,activeTexture:Rn,bindTexture:O,unbindTexture:Pn,compressedTexImage2D:_t,compressedTexImage3D:St,texImage2D:B,texImage3D:ee,pixelStorei:ie,getParameter:$,updateUBOMapping:K,uniformBlockBinding:se,texStorage2D:A,texStorage3D:y,texSubImage2D:re,texSubImage3D:Bt,compressedTexSubImage2D:Pe,compressedTexSubImage3D:Be,scissor:oe,viewport:Y,reset:ve}}function Yw(a,e,t,n,i,s,r){let o=e.has("WEBGL_multisampled_render_to_texture")?e.get("WEBGL_multisampled_render_to_texture"):null,l=typeof navigator>"u"?!1:/OculusBrowser/g.test(navigator.userAgent),u=new _e,c=new WeakMap,d=new Set,f,h=new WeakMap,m=new Set,_=new FinalizationRegistry(A=>m.delete(A)),g=!1;try{g=typeof OffscreenCanvas<"u"&&new OffscreenCanvas(1,1).getContext("2d")!==null}catch{}function p(A,y){return g?new OffscreenCanvas(A,y):Ks("canvas")}function S(A,y,B){let ee=1,$=Be(A);if(($.width>B||$.height>B)&&(ee=B/Math.max($.width,$.height)),ee<1)if(typeof HTMLImageElement<"u"&&A instanceof HTMLImageElement||typeof HTMLCanvasElement<"u"&&A instanceof HTMLCanvasElement||typeof ImageBitmap<"u"&&A instanceof ImageBitmap||typeof VideoFrame<"u"&&A instanceof VideoFrame){let ie=Math.floor(ee*$.width),oe=Math.floor(ee*$.height);f===void 0&&(f=p(ie,oe));let Y=y?p(ie,oe):f;return Y.width=ie,Y.height=oe,Y.getContext("2d").drawImage(A,0,0,ie,oe),Se("WebGLRenderer: Texture has been resized from ("+$.width+"x"+$.height+") to ("+ie+"x"+oe+")."),Y}else return"data"in A&&Se("WebGLRenderer: Image in DataTexture is too big ("+$.width+"x"+$.height+")."),A;return A}function I(A){return A.type===rn&&(e.has("OES_texture_float_linear")===!1||e.has("EXT_color_buffer_float")===!1)?!1:A.generateMipmaps}function b(A){a.generateMipmap(A)}function w(A){return A.isWebGLCubeRenderTarget?a.TEXTURE_CUBE_MAP:A.isWebGL3DRenderTarget?a.TEXTURE_3D:A.isWebGLArrayRenderTarget||A.isCompressedArrayTexture?a.TEXTURE_2D_ARRAY:a.TEXTURE_2D}function L(A,y,B,ee,$,ie=!1){if(A!==null){if(a[A]!==void 0)return a[A];Se("WebGLRenderer: Attempt to use non-existing WebGL internal format '"+A+"'")}let oe;ee&&(oe=e.get("EXT_texture_norm16"),oe||Se("WebGLRenderer: Unable to use normalized textures without EXT_texture_norm16 extension"));let Y=y;if(y===a.RED&&(B===a.FLOAT&&(Y=a.R32F),B===a.HALF_FLOAT&&(Y=a.R16F),B===a.UNSIGNED_BYTE&&(Y=a.R8),B===a.UNSIGNED_SHORT&&oe&&(Y=oe.R16_EXT),B===a.SHORT&&oe&&(Y=oe.R16_SNORM_EXT)),y===a.RED_INTEGER&&(B===a.UNSIGNED_BYTE&&(Y=a.R8UI),B===a.UNSIGNED_SHORT&&(Y=a.R16UI),B===a.UNSIGNED_INT&&(Y=a.R32UI),B===a.BYTE&&(Y=a.R8I),B===a.SHORT&&(Y=a.R16I),B===a.INT&&(Y=a.R32I)),y===a.RG&&(B===a.FLOAT&&(Y=a.RG32F),B===a.HALF_FLOAT&&(Y=a.RG16F),B===a.UNSIGNED_BYTE&&(Y=a.RG8),B===a.UNSIGNED_SHORT&&oe&&(Y=oe.RG16_EXT),B===a.SHORT&&oe&&(Y=oe.RG16_SNORM_EXT)),y===a.RG_INTEGER&&(B===a.UNSIGNED_BYTE&&(Y=a.RG8UI),B===a.UNSIGNED_SHORT&&(Y=a.RG16UI),B===a.UNSIGNED_INT&&(Y=a.RG32UI),B===a.BYTE&&(Y=a.RG8I),B===a.SHORT&&(Y=a.RG16I),B===a.INT&&(Y=a.RG32I)),y===a.RGB_INTEGER&&(B===a.UNSIGNED_BYTE&&(Y=a.RGB8UI),B===a.UNSIGNED_SHORT&&(Y=a.RGB16UI),B===a.UNSIGNED_INT&&(Y=a.RGB32UI),B===a.BYTE&&(Y=a.RGB8I),B===a.SHORT&&(Y=a.RGB16I),B===a.INT&&(Y=a.RGB32I)),y===a.RGBA_INTEGER&&(B===a.UNSIGNED_BYTE&&(Y=a.RGBA8UI),B===a.UNSIGNED_SHORT&&(Y=a.RGBA16UI),B===a.UNSIGNED_INT&&(Y=a.RGBA32UI),B===a.BYTE&&(Y=a.RGBA8I),B===a.SHORT&&(Y=a.RGBA16I),B===a.INT&&(Y=a.RGBA32I)),y===a.RGB&&(B===a.UNSIGNED_SHORT&&oe&&(Y=oe.RGB16_EXT),B===a.SHORT&&oe&&(Y=oe.RGB16_SNORM_EXT),B===a.UNSIGNED_INT_5_9_9_9_REV&&(Y=a.RGB9_E5),B===a.UNSIGNED_INT_10F_11F_11F_REV&&(Y=a.R11F_G11F_B10F)),y===a.RGBA){let K=ie?to:qe.getTransfer($);B===a.FLOAT&&(Y=a.RGBA32F),B===a.HALF_FLOAT&&(Y=a.RGBA16F),B===a.UNSIGNED_BYTE&&(Y=K===nt?a.SRGB8_ALPHA8:a.RGBA8),B===a.UNSIGNED_SHORT&&oe&&(Y=oe.RGBA16_EXT),B===a.SHORT&&oe&&(Y=oe.RGBA16_SNORM_EXT),B===a.UNSIGNED_SHORT_4_4_4_4&&(Y=a.RGBA4),B===a.UNSIGNED_SHORT_5_5_5_1&&(Y=a.RGB5_A1)}return(Y===a.R16F||Y===a.R32F||Y===a.RG16F||Y===a.RG32F||Y===a.RGBA16F||Y===a.RGBA32F)&&e.get("EXT_color_buffer_float"),Y}function x(A,y){let B;return A?y===null||y===ta||y===ts?B=a.DEPTH24_STENCIL8:y===rn?B=a.DEPTH32F_STENCIL8:y===pr&&(B=a.DEPTH24_STENCIL8,Se("DepthTexture: 16 bit depth attachment is not supported with stencil. Using 24-bit attachment.")):y===null||y===ta||y===ts?B=a.DEPTH_COMPONENT24:y===rn?B=a.DEPTH_COMPONENT32F:y===pr&&(B=a.DEPTH_COMPONENT16),B}function M(A,y){return I(A)===!0||A.isFramebufferTexture&&A.minFilter!==ft&&A.minFilter!==zt?Math.log2(Math.max(y.width,y.height))+1:A.mipmaps.length>0?A.mipmaps.length:A.isCompressedTexture&&Array.isArray(A.image)?y.mipmaps.length:1}function F(A){let y=new WeakRef(A);n.get(A).__ref=y,m.add(y),_.register(A,y,y)}function C(A){let y=n.get(A).__ref;y!==void 0&&(m.delete(y),_.unregister(y))}function N(A){D(A.target)}function U(A){H(A.target)}function D(A){A.removeEventListener("dispose",N),C(A),J(A),A.isVideoTexture&&c.delete(A),A.isHTMLTexture&&d.delete(A)}function H(A){A.removeEventListener("dispose",U),C(A),j(A)}function W(){for(let A of m){let y=A.deref();y!==void 0&&(y.isRenderTarget===!0?H(y):D(y))}m.clear(),d.clear()}function J(A){let y=n.get(A);if(y.__webglInit===void 0)return;let B=A.source,ee=h.get(B);if(ee){let $=ee[y.__cacheKey];$.usedTimes--,$.usedTimes===0&&V(A),Object.keys(ee).length===0&&h.delete(B)}n.remove(A)}function V(A){let y=n.get(A);a.deleteTexture(y.__webglTexture);let B=A.source,ee=h.get(B);delete ee[y.__cacheKey],r.memory.textures--}function j(A){let y=n.get(A);y.__depthDisposeCallback&&y.__depthDisposeCallback();let B=A.depthTexture;if(B&&B.renderTarget===A&&D(B),A.isWebGLCubeRenderTarget)for(let $=0;$<6;$++){if(Array.isArray(y.__webglFramebuffer[$]))for(let ie=0;ie<y.__webglFramebuffer[$].length;ie++)a.deleteFramebuffer(y.__webglFramebuffer[$][ie]);else a.deleteFramebuffer(y.__webglFramebuffer[$]);y.__webglDepthbuffer&&a.deleteRenderbuffer(y.__webglDepthbuffer[$])}else{if(Array.isArray(y.__webglFramebuffer))for(let $=0;$<y.__webglFramebuffer.length;$++)a.deleteFramebuffer(y.__webglFramebuffer[$]);else a.deleteFramebuffer(y.__webglFramebuffer);if(y.__webglDepthbuffer&&a.deleteRenderbuffer(y.__webglDepthbuffer),y.__webglMultisampledFramebuffer&&a.deleteFramebuffer(y.__webglMultisampledFramebuffer),y.__webglColorRenderbuffer)for(let $=0;$<y.__webglColorRenderbuffer.length;$++)y.__webglColorRenderbuffer[$]&&a.deleteRenderbuffer(y.__webglColorRenderbuffer[$]);y.__webglDepthRenderbuffer&&a.deleteRenderbuffer(y.__webglDepthRenderbuffer)}let ee=A.textures;for(let $=0,ie=ee.length;$<ie;$++){let oe=n.get(ee[$]);oe.__webglTexture&&(a.deleteTexture(oe.__webglTexture),r.memory.textures--),n.remove(ee[$])}n.remove(A)}let q=0;function Q(){q=0}function xe(){return q}function ye(A){q=A}function Ke(){let A=q;return A>=i.maxTextures&&Se("WebGLTextures: Trying to use "+(A+1)+" texture units while this GPU supports only "+i.maxTextures),q+=1,A}function Z(A){let y=[];return y.push(A.wrapS),y.push(A.wrapT),y.push(A.wrapR||0),y.push(A.magFilter),y.push(A.minFilter),y.push(A.anisotropy),y.push(A.internalFormat),y.push(A.format),y.push(A.type),y.push(A.generateMipmaps),y.push(A.mipmapsAutoUpdate),y.push(A.premultiplyAlpha),y.push(A.flipY),y.push(A.unpackAlignment),y.push(A.colorSpace),y.join()}function pe(A,y){let B=n.get(A);if(A.isVideoTexture&&Bt(A),A.isRenderTargetTexture===!1&&A.isExternalTexture!==!0&&A.version>0&&B.__version!==A.version){let ee=A.image;if(ee===null)Se("WebGLRenderer: Texture marked for update but no image data found.");else if(ee.complete===!1)Se("WebGLRenderer: Texture marked for update but image is incomplete");else{Lt(B,A,y);return}}else A.isExternalTexture&&(B.__webglTexture=A.sourceTexture?A.sourceTexture:null);t.bindTexture(a.TEXTURE_2D,B.__webglTexture,a.TEXTURE0+y)}function Me(A,y){let B=n.get(A);if(A.isRenderTargetTexture===!1&&A.version>0&&B.__version!==A.version){Lt(B,A,y);return}else A.isExternalTexture&&(B.__webglTexture=A.sourceTexture?A.sourceTexture:null);t.bindTexture(a.TEXTURE_2D_ARRAY,B.__webglTexture,a.TEXTURE0+y)}function Ce(A,y){let B=n.get(A);if(A.isRenderTargetTexture===!1&&A.version>0&&B.__version!==A.version){Lt(B,A,y);return}t.bindTexture(a.TEXTURE_3D,B.__webglTexture,a.TEXTURE0+y)}function me(A,y){let B=n.get(A);if(A.version>0&&B.__version!==A.version){Cn(B,A,y);return}t.bindTexture(a.TEXTURE_CUBE_MAP,B.__webglTexture,a.TEXTURE0+y)}let He={[Qn]:a.REPEAT,[Fn]:a.CLAMP_TO_EDGE,[Xs]:a.MIRRORED_REPEAT},Ft={[ft]:a.NEAREST,[hr]:a.NEAREST_MIPMAP_NEAREST,[Oo]:a.NEAREST_MIPMAP_LINEAR,[zt]:a.LINEAR,[rc]:a.LINEAR_MIPMAP_NEAREST,[xa]:a.LINEAR_MIPMAP_LINEAR},Re={[n0]:a.NEVER,[ip]:a.ALWAYS,[a0]:a.LESS,[np]:a.LEQUAL,[i0]:a.EQUAL,[ap]:a.GEQUAL,[s0]:a.GREATER,[r0]:a.NOTEQUAL};function rt(A,y){let B=y.magFilter,ee=y.minFilter;if(y.type===rn&&y.format!==ua&&y.format!==_a&&e.has("OES_texture_float_linear")===!1&&((B!==ft||ee!==ft&&ee!==hr)&&Nn("WebGLRenderer: Unable to use linear filtering with floating point textures. OES_texture_float_linear not supported on this device. Falling back to nearest filtering."),B=ft,ee=ee!==ft&&ee!==zt&&y.mipmaps.length>0?hr:ft),a.texParameteri(A,a.TEXTURE_WRAP_S,He[y.wrapS]),a.texParameteri(A,a.TEXTURE_WRAP_T,He[y.wrapT]),(A===a.TEXTURE_3D||A===a.TEXTURE_2D_ARRAY)&&a.texParameteri(A,a.TEXTURE_WRAP_R,He[y.wrapR]),a.texParameteri(A,a.TEXTURE_MAG_FILTER,Ft[B]),a.texParameteri(A,a.TEXTURE_MIN_FILTER,Ft[ee]),y.compareFunction&&(a.texParameteri(A,a.TEXTURE_COMPARE_MODE,a.COMPARE_REF_TO_TEXTURE),a.texParameteri(A,a.TEXTURE_COMPARE_FUNC,Re[y.compareFunction])),e.has("EXT_texture_filter_anisotropic")===!0){if(y.magFilter===ft||y.minFilter!==Oo&&y.minFilter!==xa||y.type===rn&&e.has("OES_texture_float_linear")===!1)return;if(y.anisotropy>1||n.get(y).__currentAnisotropy){let $=e.get("EXT_texture_filter_anisotropic");a.texParameterf(A,$.TEXTURE_MAX_ANISOTROPY_EXT,Math.min(y.anisotropy,i.getMaxAnisotropy())),n.get(y).__currentAnisotropy=y.anisotropy}}}function gt(A,y){let B=!1;A.__webglInit===void 0&&(A.__webglInit=!0,y.addEventListener("dispose",N),F(y));let ee=y.source,$=h.get(ee);$===void 0&&($={},h.set(ee,$));let ie=Z(y);if(ie!==A.__cacheKey){$[ie]===void 0&&($[ie]={texture:a.createTexture(),usedTimes:0},r.memory.textures++,B=!0),$[ie].usedTimes++;let oe=$[A.__cacheKey];oe!==void 0&&($[A.__cacheKey].usedTimes--,oe.usedTimes===0&&V(y)),A.__cacheKey=ie,A.__webglTexture=$[ie].texture}return B}function Ze(A,y,B){return Math.floor(Math.floor(A/B)/y)}function Jt(A,y,B,ee){let ie=A.updateRanges;if(ie.length===0)t.texSubImage2D(a.TEXTURE_2D,0,0,0,y.width,y.height,B,ee,y.data);else{ie.sort((ve,R)=>ve.start-R.start);let oe=0;for(let ve=1;ve<ie.length;ve++){let R=ie[oe],X=ie[ve],te=R.start+R.count,ae=Ze(X.start,y.width,4),ce=Ze(R.start,y.width,4);X.start<=te+1&&ae===ce&&Ze(X.start+X.count-1,y.width,4)===ae?R.count=Math.max(R.count,X.start+X.count-R.start):(++oe,ie[oe]=X)}ie.length=oe+1;let Y=t.getParameter(a.UNPACK_ROW_LENGTH),K=t.getParameter(a.UNPACK_SKIP_PIXELS),se=t.getParameter(a.UNPACK_SKIP_ROWS);t.pixelStorei(a.UNPACK_ROW_LENGTH,y.width);for(let ve=0,R=ie.length;ve<R;ve++){let X=ie[ve],te=Math.floor(X.start/4),ae=Math.ceil(X.count/4),ce=te%y.width,de=Math.floor(te/y.width),De=ae,ne=1;t.pixelStorei(a.UNPACK_SKIP_PIXELS,ce),t.pixelStorei(a.UNPACK_SKIP_ROWS,de),t.texSubImage2D(a.TEXTURE_2D,0,ce,de,De,ne,B,ee,y.data)}A.clearUpdateRanges(),t.pixelStorei(a.UNPACK_ROW_LENGTH,Y),t.pixelStorei(a.UNPACK_SKIP_PIXELS,K),t.pixelStorei(a.UNPACK_SKIP_ROWS,se)}}function Lt(A,y,B){let ee=a.TEXTURE_2D;(y.isDataArrayTexture||y.isCompressedArrayTexture)&&(ee=a.TEXTURE_2D_ARRAY),y.isData3DTexture&&(ee=a.TEXTURE_3D);let $=gt(A,y),ie=y.source;t.bindTexture(ee,A.__webglTexture,a.TEXTURE0+B);let oe=n.get(ie);if(ie.version!==oe.__version||$===!0){if(t.activeTexture(a.TEXTURE0+B),(typeof ImageBitmap<"u"&&y.image instanceof ImageBitmap)===!1){let ne=qe.getPrimaries(qe.workingColorSpace),ze=y.colorSpace===Va?null:qe.getPrimaries(y.colorSpace),Ie=y.colorSpace===Va||ne===ze?a.NONE:a.BROWSER_DEFAULT_WEBGL;t.pixelStorei(a.UNPACK_FLIP_Y_WEBGL,y.flipY),t.pixelStorei(a.UNPACK_PREMULTIPLY_ALPHA_WEBGL,y.premultiplyAlpha),t.pixelStorei(a.UNPACK_COLORSPACE_CONVERSION_WEBGL,Ie)}t.pixelStorei(a.UNPACK_ALIGNMENT,y.unpackAlignment);let K=S(y.image,!1,i.maxTextureSize);K=Pe(y,K);let se=s.convert(y.format,y.colorSpace),ve=s.convert(y.type),R=L(y.internalFormat,se,ve,y.normalized,y.colorSpace,y.isVideoTexture);rt(ee,y);let X,te=y.mipmaps,ae=y.isVideoTexture!==!0,ce=oe.__version===void 0||$===!0,de=ie.dataReady,De=M(y,K);if(y.isDepthTexture)R=x(y.format===_a,y.type),ce&&(ae?t.texStorage2D(a.TEXTURE_2D,1,R,K.width,K.height):t.texImage2D(a.TEXTURE_2D,0,R,K.width,K.height,0,se,ve,null));else if(y.isDataTexture)if(te.length>0){ae&&ce&&t.texStorage2D(a.TEXTURE_2D,De,R,te[0].width,te[0].height);for(let ne=0,ze=te.length;ne<ze;ne++)X=te[ne],ae?de&&t.texSubImage2D(a.TEXTURE_2D,ne,0,0,X.width,X.height,se,ve,X.data):t.texImage2D(a.TEXTURE_2D,ne,R,X.width,X.height,0,se,ve,X.data);y.generateMipmaps=!1}else ae?(ce&&t.texStorage2D(a.TEXTURE_2D,De,R,K.width,K.height),de&&Jt(y,K,se,ve)):t.texImage2D(a.TEXTURE_2D,0,R,K.width,K.height,0,se,ve,K.data);else if(y.isCompressedTexture)if(y.isCompressedArrayTexture){ae&&ce&&t.texStorage3D(a.TEXTURE_2D_ARRAY,De,R,te[0].width,te[0].height,K.depth);for(let ne=0,ze=te.length;ne<ze;ne++)if(X=te[ne],y.format!==Hn)if(se!==null)if(ae){if(de)if(y.layerUpdates.size>0){let Ie=hp(X.width,X.height,y.format,y.type);for(let fe of y.layerUpdates){let Ge=X.data.subarray(fe*Ie/X.data.BYTES_PER_ELEMENT,(fe+1)*Ie/X.data.BYTES_PER_ELEMENT);t.compressedTexSubImage3D(a.TEXTURE_2D_ARRAY,ne,0,0,fe,X.width,X.height,1,se,Ge)}}else t.compressedTexSubImage3D(a.TEXTURE_2D_ARRAY,ne,0,0,0,X.width,X.height,K.depth,se,X.data)}else t.compressedTexImage3D(a.TEXTURE_2D_ARRAY,ne,R,X.width,X.height,K.depth,0,X.data,0,0);else Se("WebGLRenderer: Attempt to load unsupported compressed texture format in .uploadTexture()");else ae?de&&t.texSubImage3D(a.TEXTURE_2D_ARRAY,ne,0,0,0,X.width,X.height,K.depth,se,ve,X.data):t.texImage3D(a.TEXTURE_2D_ARRAY,ne,R,X.width,X.height,K.depth,0,se,ve,X.data);y.layerUpdates.size>0&&y.clearLayerUpdates()}else{ae&&ce&&t.texStorage2D(a.TEXTURE_2D,De,R,te[0].width,te[0].height);for(let ne=0,ze=te.length;ne<ze;ne++)X=te[ne],y.format!==Hn?se!==null?ae?de&&t.compressedTexSubImage2D(a.TEXTURE_2D,ne,0,0,X.width,X.height,se,X.data):t.compressedTexImage2D(a.TEXTURE_2D,ne,R,X.width,X.height,0,X.data):Se("WebGLRenderer: Attempt to load unsupported compressed texture format in .uploadTexture()"):ae?de&&t.texSubImage2D(a.TEXTURE_2D,ne,0,0,X.width,X.height,se,ve,X.data):t.texImage2D(a.TEXTURE_2D,ne,R,X.width,X.height,0,se,ve,X.data)}else if(y.isDataArrayTexture)if(ae){if(ce&&t.texStorage3D(a.TEXTURE_2D_ARRAY,De,R,K.width,K.height,K.depth),de)if(y.layerUpdates.size>0){let ne=hp(K.width,K.height,y.format,y.type);for(let ze of y.layerUpdates){let Ie=K.data.subarray(ze*ne/K.data.BYTES_PER_ELEMENT,(ze+1)*ne/K.data.BYTES_PER_ELEMENT);t.texSubImage3D(a.TEXTURE_2D_ARRAY,0,0,0,ze,K.width,K.height,1,se,ve,Ie)}y.clearLayerUpdates()}else t.texSubImage3D(a.TEXTURE_2D_ARRAY,0,0,0,0,K.width,K.height,K.depth,se,ve,K.data)}else t.texImage3D(a.TEXTURE_2D_ARRAY,0,R,K.width,K.height,K.depth,0,se,ve,K.data);else if(y.isData3DTexture)ae?(ce&&t.texStorage3D(a.TEXTURE_3D,De,R,K.width,K.height,K.depth),de&&t.texSubImage3D(a.TEXTURE_3D,0,0,0,0,K.width,K.height,K.depth,se,ve,K.data)):t.texImage3D(a.TEXTURE_3D,0,R,K.width,K.height,K.depth,0,se,ve,K.data);else if(y.isFramebufferTexture){if(ce)if(ae)t.texStorage2D(a.TEXTURE_2D,De,R,K.width,K.height);else{let ne=K.width,ze=K.height;for(let Ie=0;Ie<De;Ie++)t.texImage2D(a.TEXTURE_2D,Ie,R,ne,ze,0,se,ve,null),ne>>=1,ze>>=1}}else if(y.isHTMLTexture){if(typeof a.texElementSubImage2D=="function"){let ne=a.canvas;if(ne.getAttribute("content")!=="drawable"&&ne.setAttribute("content","drawable"),K.hasAttribute("drawable")||K.setAttribute("drawable",""),K.parentNode!==ne){ne.appendChild(K),d.add(y),ne.onpaint=Ge=>{let Ot=Ge.changedElements;for(let Yn of d)Ot.includes(Yn.image)&&(Yn.needsUpdate=!0)},ne.requestPaint();return}let ze;try{ze=ne.getElementImageDefaultSize(K)}catch(Ge){if(Ge.name!=="InvalidStateError")throw Ge;ne.requestPaint();return}let Ie=Math.ceil(ze.width),fe=Math.ceil(ze.height);if(Ie===0||fe===0)return;(ce||A.__width!==Ie||A.__height!==fe)&&(t.texImage2D(a.TEXTURE_2D,0,a.RGBA8,Ie,fe,0,a.RGBA,a.UNSIGNED_BYTE,null),A.__width=Ie,A.__height=fe),a.texElementSubImage2D(a.TEXTURE_2D,0,0,0,K,{width:Ie,height:fe}),a.texParameteri(a.TEXTURE_2D,a.TEXTURE_MIN_FILTER,a.LINEAR),a.texParameteri(a.TEXTURE_2D,a.TEXTURE_WRAP_S,a.CLAMP_TO_EDGE),a.texParameteri(a.TEXTURE_2D,a.TEXTURE_WRAP_T,a.CLAMP_TO_EDGE)}}else if(te.length>0){if(ae&&ce){let ne=Be(te[0]);t.texStorage2D(a.TEXTURE_2D,De,R,ne.width,ne.height)}for(let ne=0,ze=te.length;ne<ze;ne++)X=te[ne],ae?de&&t.texSubImage2D(a.TEXTURE_2D,ne,0,0,se,ve,X):t.texImage2D(a.TEXTURE_2D,ne,R,se,ve,X);y.generateMipmaps=!1}else if(ae){if(ce){let ne=Be(K);t.texStorage2D(a.TEXTURE_2D,De,R,ne.width,ne.height)}de&&t.texSubImage2D(a.TEXTURE_2D,0,0,0,se,ve,K)}else t.texImage2D(a.TEXTURE_2D,0,R,se,ve,K);I(y)&&y.mipmapsAutoUpdate===!0&&b(ee),oe.__version=ie.version,y.onUpdate&&y.onUpdate(y)}A.__version=y.version}function Cn(A,y,B){if(y.image.length!==6)return;let ee=gt(A,y),$=y.source;t.bindTexture(a.TEXTURE_CUBE_MAP,A.__webglTexture,a.TEXTURE0+B);let ie=n.get($);if($.version!==ie.__version||ee===!0){t.activeTexture(a.TEXTURE0+B);let oe=qe.getPrimaries(qe.workingColorSpace),Y=y.colorSpace===Va?null:qe.getPrimaries(y.colorSpace),K=y.colorSpace===Va||oe===Y?a.NONE:a.BROWSER_DEFAULT_WEBGL;t.pixelStorei(a.UNPACK_FLIP_Y_WEBGL,y.flipY),t.pixelStorei(a.UNPACK_PREMULTIPLY_ALPHA_WEBGL,y.premultiplyAlpha),t.pixelStorei(a.UNPACK_ALIGNMENT,y.unpackAlignment),t.pixelStorei(a.UNPACK_COLORSPACE_CONVERSION_WEBGL,K);let se=y.isCompressedTexture||y.image[0].isCompressedTexture,ve=y.image[0]&&y.image[0].isDataTexture,R=[];for(let fe=0;fe<6;fe++)!se&&!ve?R[fe]=S(y.image[fe],!0,i.maxCubemapSize):R[fe]=ve?y.image[fe].image:y.image[fe],R[fe]=Pe(y,R[fe]);let X=R[0],te=s.convert(y.format,y.colorSpace),ae=s.convert(y.type),ce=L(y.internalFormat,te,ae,y.normalized,y.colorSpace),de=y.isVideoTexture!==!0,De=ie.__version===void 0||ee===!0,ne=$.dataReady,ze=M(y,X);rt(a.TEXTURE_CUBE_MAP,y);let Ie;if(y.isDepthTexture){if(ce=x(y.format===_a,y.type),De)if(de)t.texStorage2D(a.TEXTURE_CUBE_MAP,1,ce,X.width,X.height);else for(let fe=0;fe<6;fe++)t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,0,ce,X.width,X.height,0,te,ae,null)}else if(se){de&&De&&t.texStorage2D(a.TEXTURE_CUBE_MAP,ze,ce,X.width,X.height);for(let fe=0;fe<6;fe++){Ie=R[fe].mipmaps;for(let Ge=0;Ge<Ie.length;Ge++){let Ot=Ie[Ge];y.format!==Hn?te!==null?de?ne&&t.compressedTexSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge,0,0,Ot.width,Ot.height,te,Ot.data):t.compressedTexImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge,ce,Ot.width,Ot.height,0,Ot.data):Se("WebGLRenderer: Attempt to load unsupported compressed texture format in .setTextureCube()"):de?ne&&t.texSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge,0,0,Ot.width,Ot.height,te,ae,Ot.data):t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge,ce,Ot.width,Ot.height,0,te,ae,Ot.data)}}}else{if(Ie=y.mipmaps,de&&De){Ie.length>0&&ze++;let fe=Be(R[0]);t.texStorage2D(a.TEXTURE_CUBE_MAP,ze,ce,fe.width,fe.height)}for(let fe=0;fe<6;fe++)if(ve){de?ne&&t.texSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,0,0,0,R[fe].width,R[fe].height,te,ae,R[fe].data):t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,0,ce,R[fe].width,R[fe].height,0,te,ae,R[fe].data);for(let Ge=0;Ge<Ie.length;Ge++){let Yn=Ie[Ge].image[fe].image;de?ne&&t.texSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge+1,0,0,Yn.width,Yn.height,te,ae,Yn.data):t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge+1,ce,Yn.width,Yn.height,0,te,ae,Yn.data)}}else{de?ne&&t.texSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,0,0,0,te,ae,R[fe]):t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,0,ce,te,ae,R[fe]);for(let Ge=0;Ge<Ie.length;Ge++){let Ot=Ie[Ge];de?ne&&t.texSubImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge+1,0,0,te,ae,Ot.image[fe]):t.texImage2D(a.TEXTURE_CUBE_MAP_POSITIVE_X+fe,Ge+1,ce,te,ae,Ot.image[fe])}}}I(y)&&y.mipmapsAutoUpdate===!0&&b(a.TEXTURE_CUBE_MAP),ie.__version=$.version,y.onUpdate&&y.onUpdate(y)}A.__version=y.version}function xt(A,y,B,ee,$,ie){let oe=s.convert(B.format,B.colorSpace),Y=s.convert(B.type),K=L(B.internalFormat,oe,Y,B.normalized,B.colorSpace),se=n.get(y),ve=n.get(B);if(ve.__renderTarget=y,!se.__hasExternalTextures){let R=Math.max(1,y.width>>ie),X=Math.max(1,y.height>>ie);$===a.TEXTURE_3D||$===a.TEXTURE_2D_ARRAY?t.texImage3D($,ie,K,R,X,y.depth,0,oe,Y,null):t.texImage2D($,ie,K,R,X,0,oe,Y,null)}t.bindFramebuffer(a.FRAMEBUFFER,A),re(y)?o.framebufferTexture2DMultisampleEXT(a.FRAMEBUFFER,ee,$,ve.__webglTexture,0,St(y)):($===a.TEXTURE_2D||$>=a.TEXTURE_CUBE_MAP_POSITIVE_X&&$<=a.TEXTURE_CUBE_MAP_NEGATIVE_Z)&&a.framebufferTexture2D(a.FRAMEBUFFER,ee,$,ve.__webglTexture,ie),t.bindFramebuffer(a.FRAMEBUFFER,null)}function Xn(A,y,B){if(a.bindRenderbuffer(a.RENDERBUFFER,A),y.depthBuffer){let ee=y.depthTexture,$=ee&&ee.isDepthTexture?ee.type:null,ie=x(y.stencilBuffer,$),oe=y.stencilBuffer?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT;re(y)?o.renderbufferStorageMultisampleEXT(a.RENDERBUFFER,St(y),ie,y.width,y.height):B?a.renderbufferStorageMultisample(a.RENDERBUFFER,St(y),ie,y.width,y.height):a.renderbufferStorage(a.RENDERBUFFER,ie,y.width,y.height),a.framebufferRenderbuffer(a.FRAMEBUFFER,oe,a.RENDERBUFFER,A)}else{let ee=y.textures;for(let $=0;$<ee.length;$++){let ie=ee[$],oe=s.convert(ie.format,ie.colorSpace),Y=s.convert(ie.type),K=L(ie.internalFormat,oe,Y,ie.normalized,ie.colorSpace);re(y)?o.renderbufferStorageMultisampleEXT(a.RENDERBUFFER,St(y),K,y.width,y.height):B?a.renderbufferStorageMultisample(a.RENDERBUFFER,St(y),K,y.width,y.height):a.renderbufferStorage(a.RENDERBUFFER,K,y.width,y.height)}}a.bindRenderbuffer(a.RENDERBUFFER,null)}function $t(A,y,B){let ee=y.isWebGLCubeRenderTarget===!0;if(t.bindFramebuffer(a.FRAMEBUFFER,A),!(y.depthTexture&&y.depthTexture.isDepthTexture))throw new Error("THREE.WebGLTextures: renderTarget.depthTexture must be an instance of THREE.DepthTexture.");let $=n.get(y.depthTexture);$.__renderTarget=y;let ie=ee?y.depthTexture.image[0]:y.depthTexture.image;(!$.__webglTexture||ie.width!==y.width||ie.height!==y.height)&&(ie.width=y.width,ie.height=y.height,y.depthTexture.needsUpdate=!0),ee?me(y.depthTexture,0):pe(y.depthTexture,0);let oe=$.__webglTexture,Y=St(y),K=ee?a.TEXTURE_CUBE_MAP_POSITIVE_X+B:a.TEXTURE_2D,se=y.depthTexture.format===_a?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT;if(y.depthTexture.format===ua)re(y)?o.framebufferTexture2DMultisampleEXT(a.FRAMEBUFFER,se,K,oe,0,Y):a.framebufferTexture2D(a.FRAMEBUFFER,se,K,oe,0);else if(y.depthTexture.format===_a)re(y)?o.framebufferTexture2DMultisampleEXT(a.FRAMEBUFFER,se,K,oe,0,Y):a.framebufferTexture2D(a.FRAMEBUFFER,se,K,oe,0);else throw new Error("THREE.WebGLTextures: Unknown depthTexture format.")}function bn(A){let y=n.get(A),B=A.isWebGLCubeRenderTarget===!0;if(y.__boundDepthTexture!==A.depthTexture){let ee=A.depthTexture;if(y.__depthDisposeCallback&&y.__depthDisposeCallback(),ee){let $=()=>{delete y.__boundDepthTexture,delete y.__depthDisposeCallback,ee.removeEventListener("dispose",$)};ee.addEventListener("dispose",$),y.__depthDisposeCallback=$}y.__boundDepthTexture=ee}if(A.depthTexture&&!y.__autoAllocateDepthBuffer)if(B)for(let ee=0;ee<6;ee++)$t(y.__webglFramebuffer[ee],A,ee);else A.texture.mipmaps.length>0?$t(y.__webglFramebuffer[0],A,0):$t(y.__webglFramebuffer,A,0);else if(B){y.__webglDepthbuffer=[];for(let ee=0;ee<6;ee++)if(t.bindFramebuffer(a.FRAMEBUFFER,y.__webglFramebuffer[ee]),y.__webglDepthbuffer[ee]===void 0)y.__webglDepthbuffer[ee]=a.createRenderbuffer(),Xn(y.__webglDepthbuffer[ee],A,!1);else{let $=A.stencilBuffer?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT,ie=y.__webglDepthbuffer[ee];a.bindRenderbuffer(a.RENDERBUFFER,ie),a.framebufferRenderbuffer(a.FRAMEBUFFER,$,a.RENDERBUFFER,ie)}}else if(A.texture.mipmaps.length>0?t.bindFramebuffer(a.FRAMEBUFFER,y.__webglFramebuffer[0]):t.bindFramebuffer(a.FRAMEBUFFER,y.__webglFramebuffer),y.__webglDepthbuffer===void 0)y.__webglDepthbuffer=a.createRenderbuffer(),Xn(y.__webglDepthbuffer,A,!1);else{let $=A.stencilBuffer?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT,ie=y.__webglDepthbuffer;a.bindRenderbuffer(a.RENDERBUFFER,ie),a.framebufferRenderbuffer(a.FRAMEBUFFER,$,a.RENDERBUFFER,ie)}t.bindFramebuffer(a.FRAMEBUFFER,null)}function En(A,y,B){let ee=n.get(A);y!==void 0&&xt(ee.__webglFramebuffer,A,A.texture,a.COLOR_ATTACHMENT0,a.TEXTURE_2D,0),B!==void 0&&bn(A)}function Rn(A){let y=A.texture,B=n.get(A),ee=n.get(y);A.addEventListener("dispose",U),F(A);let $=A.textures,ie=A.isWebGLCubeRenderTarget===!0,oe=$.length>1;if(oe||(ee.__webglTexture===void 0&&(ee.__webglTexture=a.createTexture()),ee.__version=y.version,r.memory.textures++),ie){B.__webglFramebuffer=[];for(let Y=0;Y<6;Y++)if(y.mipmaps.length>0){B.__webglFramebuffer[Y]=[];for(let K=0;K<y.mipmaps.length;K++)B.__webglFramebuffer[Y][K]=a.createFramebuffer()}else B.__webglFramebuffer[Y]=a.createFramebuffer()}else{if(y.mipmaps.length>0){B.__webglFramebuffer=[];for(let Y=0;Y<y.mipmaps.length;Y++)B.__webglFramebuffer[Y]=a.createFramebuffer()}else B.__webglFramebuffer=a.createFramebuffer();if(oe)for(let Y=0,K=$.length;Y<K;Y++){let se=n.get($[Y]);se.__webglTexture===void 0&&(se.__webglTexture=a.createTexture(),r.memory.textures++)}if(A.samples>0&&re(A)===!1){B.__webglMultisampledFramebuffer=a.createFramebuffer(),B.__webglColorRenderbuffer=[],t.bindFramebuffer(a.FRAMEBUFFER,B.__webglMultisampledFramebuffer);for(let Y=0;Y<$.length;Y++){let K=$[Y];B.__webglColorRenderbuffer[Y]=a.createRenderbuffer(),a.bindRenderbuffer(a.RENDERBUFFER,B.__webglColorRenderbuffer[Y]);let se=s.convert(K.format,K.colorSpace),ve=s.convert(K.type),R=L(K.internalFormat,se,ve,K.normalized,K.colorSpace,A.isXRRenderTarget===!0),X=St(A);a.renderbufferStorageMultisample(a.RENDERBUFFER,X,R,A.width,A.height),a.framebufferRenderbuffer(a.FRAMEBUFFER,a.COLOR_ATTACHMENT0+Y,a.RENDERBUFFER,B.__webglColorRenderbuffer[Y])}a.bindRenderbuffer(a.RENDERBUFFER,null),A.depthBuffer&&(B.__webglDepthRenderbuffer=a.createRenderbuffer(),Xn(B.__webglDepthRenderbuffer,A,!0)),t.bindFramebuffer(a.FRAMEBUFFER,null)}}if(ie){t.bindTexture(a.TEXTURE_CUBE_MAP,ee.__webglTexture),rt(a.TEXTURE_CUBE_MAP,y);for(let Y=0;Y<6;Y++)if(y.mipmaps.length>0)for(let K=0;K<y.mipmaps.length;K++)xt(B.__webglFramebuffer[Y][K],A,y,a.COLOR_ATTACHMENT0,a.TEXTURE_CUBE_MAP_POSITIVE_X+Y,K);else xt(B.__webglFramebuffer[Y],A,y,a.COLOR_ATTACHMENT0,a.TEXTURE_CUBE_MAP_POSITIVE_X+Y,0);I(y)?b(a.TEXTURE_CUBE_MAP):y.mipmaps.length>0&&a.texParameteri(a.TEXTURE_CUBE_MAP,a.TEXTURE_MAX_LEVEL,y.mipmaps.length-1),t.unbindTexture()}else if(oe){for(let Y=0,K=$.length;Y<K;Y++){let se=$[Y],ve=n.get(se),R=a.TEXTURE_2D;(A.isWebGL3DRenderTarget||A.isWebGLArrayRenderTarget)&&(R=A.isWebGL3DRenderTarget?a.TEXTURE_3D:a.TEXTURE_2D_ARRAY),t.bindTexture(R,ve.__webglTexture),rt(R,se),xt(B.__webglFramebuffer,A,se,a.COLOR_ATTACHMENT0+Y,R,0),I(se)&&b(R)}t.unbindTexture()}else{let Y=a.TEXTURE_2D;if((A.isWebGL3DRenderTarget||A.isWebGLArrayRenderTarget)&&(Y=A.isWebGL3DRenderTarget?a.TEXTURE_3D:a.TEXTURE_2D_ARRAY),t.bindTexture(Y,ee.__webglTexture),rt(Y,y),y.mipmaps.length>0)for(let K=0;K<y.mipmaps.length;K++)xt(B.__webglFramebuffer[K],A,y,a.COLOR_ATTACHMENT0,Y,K);else xt(B.__webglFramebuffer,A,y,a.COLOR_ATTACHMENT0,Y,0);I(y)?b(Y):y.mipmaps.length>0&&a.texParameteri(Y,a.TEXTURE_MAX_LEVEL,y.mipmaps.length-1),t.unbindTexture()}A.depthBuffer&&bn(A)}function O(A){let y=A.textures;for(let B=0,ee=y.length;B<ee;B++){let $=y[B];if(I($)&&$.mipmapsAutoUpdate===!0){let ie=w(A),oe=n.get($).__webglTexture;t.bindTexture(ie,oe),b(ie),t.unbindTexture()}}}let Pn=[];function _t(A){if(A.samples>0){if(re(A)===!1){let y=A.textures,B=A.width,ee=A.height,$=a.COLOR_BUFFER_BIT,ie=A.stencilBuffer?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT,oe=n.get(A),Y=y.length>1;if(Y)for(let se=0;se<y.length;se++)t.bindFramebuffer(a.FRAMEBUFFER,oe.__webglMultisampledFramebuffer),a.framebufferRenderbuffer(a.FRAMEBUFFER,a.COLOR_ATTACHMENT0+se,a.RENDERBUFFER,null),t.bindFramebuffer(a.FRAMEBUFFER,oe.__webglFramebuffer),a.framebufferTexture2D(a.DRAW_FRAMEBUFFER,a.COLOR_ATTACHMENT0+se,a.TEXTURE_2D,null,0);t.bindFramebuffer(a.READ_FRAMEBUFFER,oe.__webglMultisampledFramebuffer),A.texture.mipmaps.length>0?t.bindFramebuffer(a.DRAW_FRAMEBUFFER,oe.__webglFramebuffer[0]):t.bindFramebuffer(a.DRAW_FRAMEBUFFER,oe.__webglFramebuffer);for(let se=0;se<y.length;se++){if(A.resolveDepthBuffer&&(A.depthBuffer&&($|=a.DEPTH_BUFFER_BIT),A.stencilBuffer&&A.resolveStencilBuffer&&($|=a.STENCIL_BUFFER_BIT)),Y){a.framebufferRenderbuffer(a.READ_FRAMEBUFFER,a.COLOR_ATTACHMENT0,a.RENDERBUFFER,oe.__webglColorRenderbuffer[se]);let ve=n.get(y[se]).__webglTexture;a.framebufferTexture2D(a.DRAW_FRAMEBUFFER,a.COLOR_ATTACHMENT0,a.TEXTURE_2D,ve,0)}a.blitFramebuffer(0,0,B,ee,0,0,B,ee,$,a.NEAREST),l===!0&&(Pn.length=0,Pn.push(a.COLOR_ATTACHMENT0+se),A.depthBuffer&&A.storeMultisampledDepthBuffer===!1&&Pn.push(ie),a.invalidateFramebuffer(a.READ_FRAMEBUFFER,Pn))}if(t.bindFramebuffer(a.READ_FRAMEBUFFER,null),t.bindFramebuffer(a.DRAW_FRAMEBUFFER,null),Y)for(let se=0;se<y.length;se++){t.bindFramebuffer(a.FRAMEBUFFER,oe.__webglMultisampledFramebuffer),a.framebufferRenderbuffer(a.FRAMEBUFFER,a.COLOR_ATTACHMENT0+se,a.RENDERBUFFER,oe.__webglColorRenderbuffer[se]);let ve=n.get(y[se]).__webglTexture;t.bindFramebuffer(a.FRAMEBUFFER,oe.__webglFramebuffer),a.framebufferTexture2D(a.DRAW_FRAMEBUFFER,a.COLOR_ATTACHMENT0+se,a.TEXTURE_2D,ve,0)}t.bindFramebuffer(a.DRAW_FRAMEBUFFER,oe.__webglMultisampledFramebuffer)}else if(A.depthBuffer&&A.storeMultisampledDepthBuffer===!1&&l){let y=A.stencilBuffer?a.DEPTH_STENCIL_ATTACHMENT:a.DEPTH_ATTACHMENT;a.invalidateFramebuffer(a.DRAW_FRAMEBUFFER,[y])}}}function St(A){return Math.min(i.maxSamples,A.samples)}function re(A){let y=n.get(A);return A.samples>0&&e.has("WEBGL_multisampled_render_to_texture")===!0&&y.__useRenderToTexture!==!1}function Bt(A){let y=r.render.frame;c.get(A)!==y&&(c.set(A,y),A.update())}function Pe(A,y){let B=A.colorSpace,ee=A.format,$=A.type;return A.isCompressedTexture===!0||A.isVideoTexture===!0||B!==dn&&B!==Va&&(qe.getTransfer(B)===nt?(ee!==Hn||$!==Sn)&&Se("WebGLTextures: sRGB encoded textures have to use RGBAFormat and UnsignedByteType."):Ee("WebGLTextures: Unsupported texture color space:",B)),y}function Be(A){return typeof HTMLImageElement<"u"&&A instanceof HTMLImageElement?(u.width=A.naturalWidth||A.width,u.height=A.naturalHeight||A.height):typeof VideoFrame<"u"&&A instanceof VideoFrame?(u.width=A.displayWidth,u.height=A.displayHeight):(u.width=A.width,u.height=A.height),u}this.allocateTextureUnit=Ke,this.resetTextureUnits=Q,this.getTextureUnits=xe,this.setTextureUnits=ye,this.setTexture2D=pe,this.setTexture2DArray=Me,this.setTexture3D=Ce,this.setTextureCube=me,this.rebindTextures=En,this.setupRenderTarget=Rn,this.updateRenderTargetMipmap=O,this.updateMultisampleRenderTarget=_t,this.setupDepthRenderbuffer=bn,this.setupFrameBufferTexture=xt,this.useMultisampledRTT=re,this.dispose=W}function Kw(a,e){function t(n,i=Va){let s,r=qe.getTransfer(i);if(n===Sn)return a.UNSIGNED_BYTE;if(n===lc)return a.UNSIGNED_SHORT_4_4_4_4;if(n===uc)return a.UNSIGNED_SHORT_5_5_5_1;if(n===$h)return a.UNSIGNED_INT_5_9_9_9_REV;if(n===jh)return a.UNSIGNED_INT_10F_11F_11F_REV;if(n===Zh)return a.BYTE;if(n===Jh)return a.SHORT;if(n===pr)return a.UNSIGNED_SHORT;if(n===oc)return a.INT;if(n===ta)return a.UNSIGNED_INT;if(n===rn)return a.FLOAT;if(n===na)return a.HALF_FLOAT;if(n===Qh)return a.ALPHA;if(n===ep)return a.RGB;if(n===Hn)return a.RGBA;if(n===ua)return a.DEPTH_COMPONENT;if(n===_a)return a.DEPTH_STENCIL;if(n===cc)return a.RED;if(n===dc)return a.RED_INTEGER;if(n===mi)return a.RG;if(n===fc)return a.RG_INTEGER;if(n===hc)return a.RGBA_INTEGER;if(n===No||n===Uo||n===Bo||n===ko)if(r===nt)if(s=e.get("WEBGL_compressed_texture_s3tc_srgb"),s!==null){if(n===No)return s.COMPRESSED_SRGB_S3TC_DXT1_EXT;if(n===Uo)return s.COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT;if(n===Bo)return s.COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT;if(n===ko)return s.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT}else return null;else if(s=e.get("WEBGL_compressed_texture_s3tc"),s!==null){if(n===No)return s.COMPRESSED_RGB_S3TC_DXT1_EXT;if(n===Uo)return s.COMPRESSED_RGBA_S3TC_DXT1_EXT;if(n===Bo)return s.COMPRESSED_RGBA_S3TC_DXT3_EXT;if(n===ko)return s.COMPRESSED_RGBA_S3TC_DXT5_EXT}else return null;if(n===pc||n===mc||n===gc||n===xc)if(s=e.get("WEBGL_compressed_texture_pvrtc"),s!==null){if(n===pc)return s.COMPRESSED_RGB_PVRTC_4BPPV1_IMG;if(n===mc)return s.COMPRESSED_RGB_PVRTC_2BPPV1_IMG;if(n===gc)return s.COMPRESSED_RGBA_PVRTC_4BPPV1_IMG;if(n===xc)return s.COMPRESSED_RGBA_PVRTC_2BPPV1_IMG}else return null;if(n===_c||n===Sc||n===yc||n===vc||n===Mc||n===Ho||n===bc)if(s=e.get("WEBGL_compressed_texture_etc"),s!==null){if(n===_c||n===Sc)return r===nt?s.COMPRESSED_SRGB8_ETC2:s.COMPRESSED_RGB8_ETC2;if(n===yc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ETC2_EAC:s.COMPRESSED_RGBA8_ETC2_EAC;if(n===vc)return s.COMPRESSED_R11_EAC;if(n===Mc)return s.COMPRESSED_SIGNED_R11_EAC;if(n===Ho)return s.COMPRESSED_RG11_EAC;if(n===bc)return s.COMPRESSED_SIGNED_RG11_EAC}else return null;if(n===Lc||n===Ac||n===Ic||n===wc||n===Tc||n===Cc||n===Ec||n===Rc||n===Pc||n===Dc||n===Fc||n===Oc||n===Nc||n===Uc)if(s=e.get("WEBGL_compressed_texture_astc"),s!==null){if(n===Lc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR:s.COMPRESSED_RGBA_ASTC_4x4_KHR;if(n===Ac)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_5x4_KHR:s.COMPRESSED_RGBA_ASTC_5x4_KHR;if(n===Ic)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_5x5_KHR:s.COMPRESSED_RGBA_ASTC_5x5_KHR;if(n===wc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_6x5_KHR:s.COMPRESSED_RGBA_ASTC_6x5_KHR;if(n===Tc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR:s.COMPRESSED_RGBA_ASTC_6x6_KHR;if(n===Cc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_8x5_KHR:s.COMPRESSED_RGBA_ASTC_8x5_KHR;if(n===Ec)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_8x6_KHR:s.COMPRESSED_RGBA_ASTC_8x6_KHR;if(n===Rc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR:s.COMPRESSED_RGBA_ASTC_8x8_KHR;if(n===Pc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_10x5_KHR:s.COMPRESSED_RGBA_ASTC_10x5_KHR;if(n===Dc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_10x6_KHR:s.COMPRESSED_RGBA_ASTC_10x6_KHR;if(n===Fc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_10x8_KHR:s.COMPRESSED_RGBA_ASTC_10x8_KHR;if(n===Oc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_10x10_KHR:s.COMPRESSED_RGBA_ASTC_10x10_KHR;if(n===Nc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_12x10_KHR:s.COMPRESSED_RGBA_ASTC_12x10_KHR;if(n===Uc)return r===nt?s.COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR:s.COMPRESSED_RGBA_ASTC_12x12_KHR}else return null;if(n===Bc||n===kc||n===Hc)if(s=e.get("EXT_texture_compression_bptc"),s!==null){if(n===Bc)return r===nt?s.COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT:s.COMPRESSED_RGBA_BPTC_UNORM_EXT;if(n===kc)return s.COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT;if(n===Hc)return s.COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT}else return null;if(n===zc||n===Gc||n===zo||n===Vc)if(s=e.get("EXT_texture_compression_rgtc"),s!==null){if(n===zc)return s.COMPRESSED_RED_RGTC1_EXT;if(n===Gc)return s.COMPRESSED_SIGNED_RED_RGTC1_EXT;if(n===zo)return s.COMPRESSED_RED_GREEN_RGTC2_EXT;if(n===Vc)return s.COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT}else return null;return n===ts?a.UNSIGNED_INT_24_8:a[n]!==void 0?a[n]:null}return{convert:t}}var Zw=`
void main() {

	gl_Position = vec4( position, 1.0 );

}`,Jw=`
uniform sampler2DArray depthColor;
uniform float depthWidth;
uniform float depthHeight;

void main() {

	vec2 coord = vec2( gl_FragCoord.x / depthWidth, gl_FragCoord.y / depthHeight );

	if ( coord.x >= 1.0 ) {

		gl_FragDepth = texture( depthColor, vec3( coord.x - 1.0, coord.y, 1 ) ).r;

	} else {

		gl_FragDepth = texture( depthColor, vec3( coord.x, coord.y, 0 ) ).r;

	}

}`,bp=class{constructor(){this.texture=null,this.mesh=null,this.depthNear=0,this.depthFar=0}init(e,t){if(this.texture===null){let n=new go(e.texture);(e.depthNear!==t.depthNear||e.depthFar!==t.depthFar)&&(this.depthNear=e.depthNear,this.depthFar=e.depthFar),this.texture=n}}getMesh(e){if(this.texture!==null&&this.mesh===null){let t=e.cameras[0].viewport,n=new fa({vertexShader:Zw,fragmentShader:Jw,uniforms:{depthColor:{value:this.texture},depthWidth:{value:t.z},depthHeight:{value:t.w}}});this.mesh=new ct(new Bn(20,20),n)}return this.mesh}reset(){this.texture=null,this.mesh=null}getDepthTexture(){return this.texture}},Lp=class extends ea{constructor(e,t){super();let n=this,i=null,s=1,r=null,o="local-floor",l=1,u=null,c=null,d=null,f=null,h=null,m=null,_=typeof XRWebGLBinding<"u",g=new bp,p={},S=t.getContextAttributes(),I=null,b=null,w=[],L=[],x=new _e,M=null,F=null,C=new wt;C.viewport=new je;let N=new wt;N.viewport=new je;let U=[C,N],D=new nc,H=null,W=null;this.cameraAutoUpdate=!0,this.enabled=!1,this.isPresenting=!1,this.getController=function(Z){let pe=w[Z];return pe===void 0&&(pe=new js,w[Z]=pe),pe.getTargetRaySpace()},this.getControllerGrip=function(Z){let pe=w[Z];return pe===void 0&&(pe=new js,w[Z]=pe),pe.getGripSpace()},this.getHand=function(Z){let pe=w[Z];return pe===void 0&&(pe=new js,w[Z]=pe),pe.getHandSpace()};function J(Z){let pe=L.indexOf(Z.inputSource);if(pe===-1)return;let Me=w[pe];Me!==void 0&&(Me.update(Z.inputSource,Z.frame,u||r),Me.dispatchEvent({type:Z.type,data:Z.inputSource}))}function V(){i.removeEventListener("select",J),i.removeEventListener("selectstart",J),i.removeEventListener("selectend",J),i.removeEventListener("squeeze",J),i.removeEventListener("squeezestart",J),i.removeEventListener("squeezeend",J),i.removeEventListener("end",V),i.removeEventListener("inputsourceschange",j);for(let Z=0;Z<w.length;Z++){let pe=L[Z];pe!==null&&(L[Z]=null,w[Z].disconnect(pe))}H=null,W=null,g.reset();for(let Z in p)delete p[Z];if(e.setRenderTarget(I),h=null,f=null,d=null,i=null,b=null,Ke.stop(),n.isPresenting=!1,e.setPixelRatio(M),e.setSize(x.width,x.height,!1),F!==null){let Z=F.camera;Z.fov=F.fov,Z.zoom=F.zoom,Z.updateProjectionMatrix(),F=null}n.dispatchEvent({type:"sessionend"})}this.setFramebufferScaleFactor=function(Z){s=Z,n.isPresenting===!0&&Se("WebXRManager: Cannot change framebuffer scale while presenting.")},this.setReferenceSpaceType=function(Z){o=Z,n.isPresenting===!0&&Se("WebXRManager: Cannot change reference space type while presenting.")},this.getReferenceSpace=function(){return u||r},this.setReferenceSpace=function(Z){u=Z},this.getBaseLayer=function(){return f!==null?f:h},this.getBinding=function(){return d===null&&_&&(d=new XRWebGLBinding(i,t)),d},this.getFrame=function(){return m},this.getSession=function(){return i},this.setSession=async function(Z){if(i=Z,i!==null){if(I=e.getRenderTarget(),i.addEventListener("select",J),i.addEventListener("selectstart",J),i.addEventListener("selectend",J),i.addEventListener("squeeze",J),i.addEventListener("squeezestart",J),i.addEventListener("squeezeend",J),i.addEventListener("end",V),i.addEventListener("inputsourceschange",j),S.xrCompatible!==!0&&await t.makeXRCompatible(),M=e.getPixelRatio(),e.getSize(x),_&&"createProjectionLayer"in XRWebGLBinding.prototype){let Me=null,Ce=null,me=null;S.depth&&(me=S.stencil?t.DEPTH24_STENCIL8:t.DEPTH_COMPONENT24,Me=S.stencil?_a:ua,Ce=S.stencil?ts:ta);let He={colorFormat:t.RGBA8,depthFormat:me,scaleFactor:s};d=this.getBinding(),f=d.createProjectionLayer(He),i.updateRenderState({layers:[f]}),e.setPixelRatio(1),e.setSize(f.textureWidth,f.textureHeight,!1),b=new In(f.textureWidth,f.textureHeight,{format:Hn,type:Sn,depthTexture:new Fa(f.textureWidth,f.textureHeight,Ce,void 0,void 0,void 0,void 0,void 0,void 0,Me),stencilBuffer:S.stencil,colorSpace:e.outputColorSpace,samples:S.antialias?4:0,resolveDepthBuffer:f.ignoreDepthValues===!1,resolveStencilBuffer:f.ignoreDepthValues===!1,storeMultisampledDepthBuffer:f.ignoreDepthValues===!1,storeMultisampledStencilBuffer:f.ignoreDepthValues===!1})}else{let Me={antialias:S.antialias,alpha:!0,depth:S.depth,stencil:S.stencil,framebufferScaleFactor:s};h=new XRWebGLLayer(i,t,Me),i.updateRenderState({baseLayer:h}),e.setPixelRatio(1),e.setSize(h.framebufferWidth,h.framebufferHeight,!1),b=new In(h.framebufferWidth,h.framebufferHeight,{format:Hn,type:Sn,colorSpace:e.outputColorSpace,stencilBuffer:S.stencil,resolveDepthBuffer:h.ignoreDepthValues===!1,resolveStencilBuffer:h.ignoreDepthValues===!1,storeMultisampledDepthBuffer:h.ignoreDepthValues===!1,storeMultisampledStencilBuffer:h.ignoreDepthValues===!1})}b.isXRRenderTarget=!0,this.setFoveation(l),u=null,r=await i.requestReferenceSpace(o),Ke.setContext(i),Ke.start(),n.isPresenting=!0,n.dispatchEvent({type:"sessionstart"})}},this.getEnvironmentBlendMode=function(){if(i!==null)return i.environmentBlendMode},this.getDepthTexture=function(){return g.getDepthTexture()};function j(Z){for(let pe=0;pe<Z.removed.length;pe++){let Me=Z.removed[pe],Ce=L.indexOf(Me);Ce>=0&&(L[Ce]=null,w[Ce].disconnect(Me))}for(let pe=0;pe<Z.added.length;pe++){let Me=Z.added[pe],Ce=L.indexOf(Me);if(Ce===-1){for(let He=0;He<w.length;He++)if(He>=L.length){L.push(Me),Ce=He;break}else if(L[He]===null){L[He]=Me,Ce=He;break}if(Ce===-1)break}let me=w[Ce];me&&me.connect(Me)}}function q(Z,pe){pe===null?Z.matrixWorld.copy(Z.matrix):Z.matrixWorld.multiplyMatrices(pe.matrixWorld,Z.matrix),Z.matrixWorldInverse.copy(Z.matrixWorld).invert()}this.updateCamera=function(Z){if(i===null)return;let pe=Z.near,Me=Z.far;g.texture!==null&&(g.depthNear>0&&(pe=g.depthNear),g.depthFar>0&&(Me=g.depthFar)),D.near=N.near=C.near=pe,D.far=N.far=C.far=Me,(H!==D.near||W!==D.far)&&(i.updateRenderState({depthNear:D.near,depthFar:D.far}),H=D.near,W=D.far),D.layers.mask=Z.layers.mask|6,C.layers.mask=D.layers.mask&-5,N.layers.mask=D.layers.mask&-3;let Ce=Z.parent,me=D.cameras;q(D,Ce);for(let He=0;He<me.length;He++)q(me[He],Ce);D.projectionMatrix.copy(C.projectionMatrix),D.projectionMatrixInverse.copy(C.projectionMatrixInverse),F===null&&Z.isPerspectiveCamera&&(F={camera:Z,fov:Z.fov,zoom:Z.zoom}),Q(Z,D,Ce)};function Q(Z,pe,Me){Me===null?Z.matrix.copy(pe.matrixWorld):(Z.matrix.copy(Me.matrixWorld),Z.matrix.invert(),Z.matrix.multiply(pe.matrixWorld)),Z.matrix.decompose(Z.position,Z.quaternion,Z.scale),Z.updateMatrixWorld(!0),Z.projectionMatrix.copy(pe.projectionMatrix),Z.projectionMatrixInverse.copy(pe.projectionMatrixInverse),Z.isPerspectiveCamera&&(Z.fov=Xi*2*Math.atan(1/Z.projectionMatrix.elements[5]),Z.zoom=1)}this.getCamera=function(){return D},this.getFoveation=function(){if(!(f===null&&h===null))return l},this.setFoveation=function(Z){l=Z,f!==null&&(f.fixedFoveation=Z),h!==null&&h.fixedFoveation!==void 0&&(h.fixedFoveation=Z)},this.hasDepthSensing=function(){return g.texture!==null},this.getDepthSensingMesh=function(){return g.getMesh(D)},this.getCameraTexture=function(Z){return p[Z]};let xe=null;function ye(Z,pe){if(c=pe.getViewerPose(u||r),m=pe,c!==null){let Me=c.views;h!==null&&(e.setRenderTargetFramebuffer(b,h.framebuffer),e.setRenderTarget(b));let Ce=!1;Me.length!==D.cameras.length&&(D.cameras.length=0,Ce=!0);for(let Re=0;Re<Me.length;Re++){let rt=Me[Re],gt=null;if(h!==null)gt=h.getViewport(rt);else{let Jt=d.getViewSubImage(f,rt);gt=Jt.viewport,Re===0&&(e.setRenderTargetTextures(b,Jt.colorTexture,Jt.depthStencilTexture),e.setRenderTarget(b))}let Ze=U[Re];Ze===void 0&&(Ze=new wt,Ze.layers.enable(Re),Ze.viewport=new je,U[Re]=Ze),Ze.matrix.fromArray(rt.transform.matrix),Ze.matrix.decompose(Ze.position,Ze.quaternion,Ze.scale),Ze.projectionMatrix.fromArray(rt.projectionMatrix),Ze.projectionMatrixInverse.copy(Ze.projectionMatrix).invert(),Ze.viewport.set(gt.x,gt.y,gt.width,gt.height),Re===0&&(D.matrix.copy(Ze.matrix),D.matrix.decompose(D.position,D.quaternion,D.scale)),Ce===!0&&D.cameras.push(Ze)}let me=i.enabledFeatures;if(me&&me.includes("depth-sensing")&&i.depthUsage=="gpu-optimized"&&_){d=n.getBinding();let Re=d.getDepthInformation(Me[0]);Re&&Re.isValid&&Re.texture&&g.init(Re,i.renderState)}if(me&&me.includes("camera-access")&&_){e.state.unbindTexture(),d=n.getBinding();for(let Re=0;Re<Me.length;Re++){let rt=Me[Re].camera;if(rt){let gt=p[rt];gt||(gt=new go,p[rt]=gt);let Ze=d.getCameraImage(rt);gt.sourceTexture=Ze}}}}for(let Me=0;Me<w.length;Me++){let Ce=L[Me],me=w[Me];Ce!==null&&me!==void 0&&me.update(Ce,pe,u||r)}xe&&xe(Z,pe),pe.detectedPlanes&&n.dispatchEvent({type:"planesdetected",data:pe}),m=null}let Ke=new U0;Ke.setAnimationLoop(ye),this.setAnimationLoop=function(Z){xe=Z},this.dispose=function(){}}},$w=new Oe,Y0=new Ne;Y0.set(-1,0,0,0,1,0,0,0,1);function jw(a,e){function t(g,p){g.matrixAutoUpdate===!0&&g.updateMatrix(),p.value.copy(g.matrix)}function n(g,p){p.color.getRGB(g.fogColor.value,cp(a)),p.isFog?(g.fogNear.value=p.near,g.fogFar.value=p.far):p.isFogExp2&&(g.fogDensity.value=p.density)}function i(g,p,S,I,b){p.isNodeMaterial?p.uniformsNeedUpdate=!1:p.isMeshBasicMaterial?s(g,p):p.isMeshLambertMaterial?(s(g,p),p.envMap&&(g.envMapIntensity.value=p.envMapIntensity)):p.isMeshToonMaterial?(s(g,p),d(g,p)):p.isMeshPhongMaterial?(s(g,p),c(g,p),p.envMap&&(g.envMapIntensity.value=p.envMapIntensity)):p.isMeshStandardMaterial?(s(g,p),f(g,p),p.isMeshPhysicalMaterial&&h(g,p,b)):p.isMeshMatcapMaterial?(s(g,p),m(g,p)):p.isMeshDepthMaterial?s(g,p):p.isMeshDistanceMaterial?(s(g,p),_(g,p)):p.isMeshNormalMaterial?s(g,p):p.isLineBasicMaterial?(r(g,p),p.isLineDashedMaterial&&o(g,p)):p.isPointsMaterial?l(g,p,S,I):p.isSpriteMaterial?u(g,p):p.isShadowMaterial?(g.color.value.copy(p.color),g.opacity.value=p.opacity):p.isShaderMaterial&&(p.uniformsNeedUpdate=!1)}function s(g,p){g.opacity.value=p.opacity,p.color&&g.diffuse.value.copy(p.color),p.emissive&&g.emissive.value.copy(p.emissive).multiplyScalar(p.emissiveIntensity),p.map&&(g.map.value=p.map,t(p.map,g.mapTransform)),p.alphaMap&&(g.alphaMap.value=p.alphaMap,t(p.alphaMap,g.alphaMapTransform)),p.bumpMap&&(g.bumpMap.value=p.bumpMap,t(p.bumpMap,g.bumpMapTransform),g.bumpScale.value=p.bumpScale,p.side===pn&&(g.bumpScale.value*=-1)),p.normalMap&&(g.normalMap.value=p.normalMap,t(p.normalMap,g.normalMapTransform),g.normalScale.value.copy(p.normalScale),p.side===pn&&g.normalScale.value.negate()),p.displacementMap&&(g.displacementMap.value=p.displacementMap,t(p.displacementMap,g.displacementMapTransform),g.displacementScale.value=p.displacementScale,g.displacementBias.value=p.displacementBias),p.emissiveMap&&(g.emissiveMap.value=p.emissiveMap,t(p.emissiveMap,g.emissiveMapTransform)),p.specularMap&&(g.specularMap.value=p.specularMap,t(p.specularMap,g.specularMapTransform)),p.alphaTest>0&&(g.alphaTest.value=p.alphaTest);let S=e.get(p),I=S.envMap,b=S.envMapRotation;I&&(g.envMap.value=I,g.envMapRotation.value.setFromMatrix4($w.makeRotationFromEuler(b)).transpose(),I.isCubeTexture&&I.isRenderTargetTexture===!1&&g.envMapRotation.value.premultiply(Y0),g.reflectivity.value=p.reflectivity,g.ior.value=p.ior,g.refractionRatio.value=p.refractionRatio),p.lightMap&&(g.lightMap.value=p.lightMap,g.lightMapIntensity.value=p.lightMapIntensity,t(p.lightMap,g.lightMapTransform)),p.aoMap&&(g.aoMap.value=p.aoMap,g.aoMapIntensity.value=p.aoMapIntensity,t(p.aoMap,g.aoMapTransform))}function r(g,p){g.diffuse.value.copy(p.color),g.opacity.value=p.opacity,p.map&&(g.map.value=p.map,t(p.map,g.mapTransform))}function o(g,p){g.dashSize.value=p.dashSize,g.totalSize.value=p.dashSize+p.gapSize,g.scale.value=p.scale}function l(g,p,S,I){g.diffuse.value.copy(p.color),g.opacity.value=p.opacity,g.size.value=p.size*S,g.scale.value=I*.5,p.map&&(g.map.value=p.map,t(p.map,g.uvTransform)),p.alphaMap&&(g.alphaMap.value=p.alphaMap,t(p.alphaMap,g.alphaMapTransform)),p.alphaTest>0&&(g.alphaTest.value=p.alphaTest)}function u(g,p){g.diffuse.value.copy(p.color),g.opacity.value=p.opacity,g.rotation.value=p.rotation,p.map&&(g.map.value=p.map,t(p.map,g.mapTransform)),p.alphaMap&&(g.alphaMap.value=p.alphaMap,t(p.alphaMap,g.alphaMapTransform)),p.alphaTest>0&&(g.alphaTest.value=p.alphaTest)}function c(g,p){g.specular.value.copy(p.specular),g.shininess.value=Math.max(p.shininess,1e-4)}function d(g,p){p.gradientMap&&(g.gradientMap.value=p.gradientMap)}function f(g,p){g.metalness.value=p.metalness,p.metalnessMap&&(g.metalnessMap.value=p.metalnessMap,t(p.metalnessMap,g.metalnessMapTransform)),g.roughness.value=p.roughness,p.roughnessMap&&(g.roughnessMap.value=p.roughnessMap,t(p.roughnessMap,g.roughnessMapTransform)),p.envMap&&(g.envMapIntensity.value=p.envMapIntensity)}function h(g,p,S){g.ior.value=p.ior,p.diffuseRoughness>0&&(g.diffuseRoughness.value=p.diffuseRoughness,p.diffuseRoughnessMap&&(g.diffuseRoughnessMap.value=p.diffuseRoughnessMap,t(p.diffuseRoughnessMap,g.diffuseRoughnessMapTransform))),p.sheen>0&&(g.sheenColor.value.copy(p.sheenColor).multiplyScalar(p.sheen),g.sheenRoughness.value=p.sheenRoughness,p.sheenColorMap&&(g.sheenColorMap.value=p.sheenColorMap,t(p.sheenColorMap,g.sheenColorMapTransform)),p.sheenRoughnessMap&&(g.sheenRoughnessMap.value=p.sheenRoughnessMap,t(p.sheenRoughnessMap,g.sheenRoughnessMapTransform))),p.clearcoat>0&&(g.clearcoat.value=p.clearcoat,g.clearcoatRoughness.value=p.clearcoatRoughness,p.clearcoatMap&&(g.clearcoatMap.value=p.clearcoatMap,t(p.clearcoatMap,g.clearcoatMapTransform)),p.clearcoatRoughnessMap&&(g.clearcoatRoughnessMap.value=p.clearcoatRoughnessMap,t(p.clearcoatRoughnessMap,g.clearcoatRoughnessMapTransform)),p.clearcoatNormalMap&&(g.clearcoatNormalMap.value=p.clearcoatNormalMap,t(p.clearcoatNormalMap,g.clearcoatNormalMapTransform),g.clearcoatNormalScale.value.copy(p.clearcoatNormalScale),p.side===pn&&g.clearcoatNormalScale.value.negate())),p.dispersion>0&&(g.dispersion.value=p.dispersion),p.retroreflectivity>0&&(g.retroreflectivity.value=p.retroreflectivity),p.iridescence>0&&(g.iridescence.value=p.iridescence,g.iridescenceIOR.value=p.iridescenceIOR,g.iridescenceThicknessMinimum.value=p.iridescenceThicknessMinimum,g.iridescenceThicknessMaximum.value=p.iridescenceThicknessMaximum,p.iridescenceMap&&(g.iridescenceMap.value=p.iridescenceMap,t(p.iridescenceMap,g.iridescenceMapTransform)),p.iridescenceThicknessMap&&(g.iridescenceThicknessMap.value=p.iridescenceThicknessMap,t(p.iridescenceThicknessMap,g.iridescenceThicknessMapTransform))),p.transmission>0&&(g.transmission.value=p.transmission,g.transmissionSamplerMap.value=S.texture,g.transmissionSamplerSize.value.set(S.width,S.height),p.transmissionMap&&(g.transmissionMap.value=p.transmissionMap,t(p.transmissionMap,g.transmissionMapTransform)),g.thickness.value=p.thickness,p.thicknessMap&&(g.thicknessMap.value=p.thicknessMap,t(p.thicknessMap,g.thicknessMapTransform)),g.attenuationDistance.value=p.attenuationDistance,g.attenuationColor.value.copy(p.attenuationColor)),p.anisotropy>0&&(g.anisotropyVector.value.set(p.anisotropy*Math.cos(p.anisotropyRotation),p.anisotropy*Math.sin(p.anisotropyRotation)),p.anisotropyMap&&(g.anisotropyMap.value=p.anisotropyMap,t(p.anisotropyMap,g.anisotropyMapTransform))),g.specularIntensity.value=p.specularIntensity,g.specularColor.value.copy(p.specularColor),p.specularColorMap&&(g.specularColorMap.value=p.specularColorMap,t(p.specularColorMap,g.specularColorMapTransform)),p.specularIntensityMap&&(g.specularIntensityMap.value=p.specularIntensityMap,t(p.specularIntensityMap,g.specularIntensityMapTransform))}function m(g,p){p.matcap&&(g.matcap.value=p.matcap)}function _(g,p){let S=e.get(p).light;g.referencePosition.value.setFromMatrixPosition(S.matrixWorld),g.nearDistance.value=S.shadow.camera.near,g.farDistance.value=S.shadow.camera.far}return{refreshFogUniforms:n,refreshMaterialUniforms:i}}function Qw(a,e,t,n){let i={},s={};function r(S,I){let b=I.program;n.uniformBlockBinding(S,b,i[S.id])}function o(S,I){let b=i[S.id];b===void 0&&(m(S),b=l(S),i[S.id]=b,S.addEventListener("dispose",g));let w=I.program;n.updateUBOMapping(S,w);let L=e.render.frame;s[S.id]!==L&&(u(S),s[S.id]=L)}function l(S){let I=a.createBuffer(),b=S.__size,w=S.usage;return a.bindBuffer(a.UNIFORM_BUFFER,I),a.bufferData(a.UNIFORM_BUFFER,b,w),a.bindBuffer(a.UNIFORM_BUFFER,null),I}function u(S){let I=i[S.id],b=S.uniforms,w=S.__cache;a.bindBuffer(a.UNIFORM_BUFFER,I);for(let L=0,x=b.length;L<x;L++){let M=b[L];if(Array.isArray(M))for(let F=0,C=M.length;F<C;F++)c(M[F],L,F,w);else c(M,L,0,w)}a.bindBuffer(a.UNIFORM_BUFFER,null)}function c(S,I,b,w){if(f(S,I,b,w)===!0){let L=S.__offset,x=S.value;if(Array.isArray(x)){let M=0;for(let F=0;F<x.length;F++){let C=x[F],N=_(C,!0);d(C,S.__data,M),M+=N.storage/Float32Array.BYTES_PER_ELEMENT}}else d(x,S.__data,0);a.bufferSubData(a.UNIFORM_BUFFER,L,S.__data)}}function d(S,I,b){typeof S=="number"||typeof S=="boolean"?I[b]=S:S.isMatrix3?(I[b]=S.elements[0],I[b+1]=S.elements[1],I[b+2]=S.elements[2],I[b+3]=0,I[b+4]=S.elements[3],I[b+5]=S.elements[4],I[b+6]=S.elements[5],I[b+7]=0,I[b+8]=S.elements[6],I[b+9]=S.elements[7],I[b+10]=S.elements[8],I[b+11]=0):ArrayBuffer.isView(S)?I.set(S.subarray(0,I.length-b),b):S.toArray(I,b)}function f(S,I,b,w){let L=S.value,x=I+"_"+b;if(Array.isArray(L)){w[x]===void 0&&(w[x]=[]);let M=w[x],F=!1;for(let C=0;C<L.length;C++)h(L[C],M,C)===!0&&(F=!0);return F}return h(L,w,x)}function h(S,I,b){if(I[b]===void 0)return typeof S=="number"||typeof S=="boolean"?I[b]=S:ArrayBuffer.isView(S)?I[b]=S.slice():I[b]=S.clone(),!0;{let w=I[b];if(typeof S=="number"||typeof S=="boolean"){if(w!==S)return I[b]=S,!0}else{if(ArrayBuffer.isView(S))return!0;if(w.equals(S)===!1)return w.copy(S),!0}}return!1}function m(S){let I=S.uniforms,b=0,w=16;for(let x=0,M=I.length;x<M;x++){let F=Array.isArray(I[x])?I[x]:[I[x]];for(let C=0,N=F.length;C<N;C++){let U=F[C],D=Array.isArray(U.value)?U.value:[U.value],H=Array.isArray(I[x])||Array.isArray(U.value),W=b;for(let V=0,j=D.length;V<j;V++){let q=D[V],Q=_(q,H),xe=b%w,ye=xe%Q.boundary,Ke=xe+ye;b+=ye,Ke!==0&&w-Ke<Q.storage&&(b+=w-Ke),V===0&&(W=b),b+=Q.storage}let J=U.type==="int"?Int32Array:U.type==="uint"?Uint32Array:Float32Array;U.__data=new J((b-W)/Float32Array.BYTES_PER_ELEMENT),U.__offset=W}}let L=b%w;return L>0&&(b+=w-L),S.__size=b,S.__cache={},this}function _(S,I){let b={boundary:0,storage:0};return typeof S=="number"||typeof S=="boolean"?(b.boundary=4,b.storage=4):S.isVector2?(b.boundary=8,b.storage=8):S.isVector3||S.isColor?(b.boundary=16,b.storage=12):S.isVector4?(b.boundary=16,b.storage=16):S.isMatrix3?(b.boundary=16,b.storage=48):S.isMatrix4?(b.boundary=16,b.storage=64):S.isTexture?Se("WebGLRenderer: Texture samplers can not be part of an uniforms group."):ArrayBuffer.isView(S)?(b.boundary=16,b.storage=S.byteLength):Se("WebGLRenderer: Unsupported uniform value type.",S),I===!0&&(b.boundary=16,b.storage=Math.ceil(b.storage/16)*16),b}function g(S){let I=S.target;I.removeEventListener("dispose",g),a.deleteBuffer(i[I.id]),delete i[I.id],delete s[I.id]}function p(){for(let S in i)a.deleteBuffer(i[S]);i={},s={}}return{bind:r,update:o,dispose:p}}var eT=new Uint16Array([12469,15057,12620,14925,13266,14620,13807,14376,14323,13990,14545,13625,14713,13328,14840,12882,14931,12528,14996,12233,15039,11829,15066,11525,15080,11295,15085,10976,15082,10705,15073,10495,13880,14564,13898,14542,13977,14430,14158,14124,14393,13732,14556,13410,14702,12996,14814,12596,14891,12291,14937,11834,14957,11489,14958,11194,14943,10803,14921,10506,14893,10278,14858,9960,14484,14039,14487,14025,14499,13941,14524,13740,14574,13468,14654,13106,14743,12678,14818,12344,14867,11893,14889,11509,14893,11180,14881,10751,14852,10428,14812,10128,14765,9754,14712,9466,14764,13480,14764,13475,14766,13440,14766,13347,14769,13070,14786,12713,14816,12387,14844,11957,14860,11549,14868,11215,14855,10751,14825,10403,14782,10044,14729,9651,14666,9352,14599,9029,14967,12835,14966,12831,14963,12804,14954,12723,14936,12564,14917,12347,14900,11958,14886,11569,14878,11247,14859,10765,14828,10401,14784,10011,14727,9600,14660,9289,14586,8893,14508,8533,15111,12234,15110,12234,15104,12216,15092,12156,15067,12010,15028,11776,14981,11500,14942,11205,14902,10752,14861,10393,14812,9991,14752,9570,14682,9252,14603,8808,14519,8445,14431,8145,15209,11449,15208,11451,15202,11451,15190,11438,15163,11384,15117,11274,15055,10979,14994,10648,14932,10343,14871,9936,14803,9532,14729,9218,14645,8742,14556,8381,14461,8020,14365,7603,15273,10603,15272,10607,15267,10619,15256,10631,15231,10614,15182,10535,15118,10389,15042,10167,14963,9787,14883,9447,14800,9115,14710,8665,14615,8318,14514,7911,14411,7507,14279,7198,15314,9675,15313,9683,15309,9712,15298,9759,15277,9797,15229,9773,15166,9668,15084,9487,14995,9274,14898,8910,14800,8539,14697,8234,14590,7790,14479,7409,14367,7067,14178,6621,15337,8619,15337,8631,15333,8677,15325,8769,15305,8871,15264,8940,15202,8909,15119,8775,15022,8565,14916,8328,14804,8009,14688,7614,14569,7287,14448,6888,14321,6483,14088,6171,15350,7402,15350,7419,15347,7480,15340,7613,15322,7804,15287,7973,15229,8057,15148,8012,15046,7846,14933,7611,14810,7357,14682,7069,14552,6656,14421,6316,14251,5948,14007,5528,15356,5942,15356,5977,15353,6119,15348,6294,15332,6551,15302,6824,15249,7044,15171,7122,15070,7050,14949,6861,14818,6611,14679,6349,14538,6067,14398,5651,14189,5311,13935,4958,15359,4123,15359,4153,15356,4296,15353,4646,15338,5160,15311,5508,15263,5829,15188,6042,15088,6094,14966,6001,14826,5796,14678,5543,14527,5287,14377,4985,14133,4586,13869,4257,15360,1563,15360,1642,15358,2076,15354,2636,15341,3350,15317,4019,15273,4429,15203,4732,15105,4911,14981,4932,14836,4818,14679,4621,14517,4386,14359,4156,14083,3795,13808,3437,15360,122,15360,137,15358,285,15355,636,15344,1274,15322,2177,15281,2765,15215,3223,15120,3451,14995,3569,14846,3567,14681,3466,14511,3305,14344,3121,14037,2800,13753,2467,15360,0,15360,1,15359,21,15355,89,15346,253,15325,479,15287,796,15225,1148,15133,1492,15008,1749,14856,1882,14685,1886,14506,1783,14324,1608,13996,1398,13702,1183]),ya=null;function tT(){return ya===null&&(ya=new ir(eT,16,16,mi,na),ya.name="DFG_LUT",ya.minFilter=zt,ya.magFilter=zt,ya.wrapS=Fn,ya.wrapT=Fn,ya.generateMipmaps=!1,ya.needsUpdate=!0),ya}var Jc=class{constructor(e={}){let{canvas:t=o0(),context:n=null,depth:i=!0,stencil:s=!1,alpha:r=!1,antialias:o=!1,premultipliedAlpha:l=!0,preserveDrawingBuffer:u=!1,powerPreference:c="default",failIfMajorPerformanceCaveat:d=!1,reversedDepthBuffer:f=!1,outputBufferType:h=Sn}=e;this.isWebGLRenderer=!0;let m;if(n!==null){if(typeof WebGLRenderingContext<"u"&&n instanceof WebGLRenderingContext)throw new Error("THREE.WebGLRenderer: WebGL 1 is not supported since r163.");m=n.getContextAttributes().alpha}else m=r;let _=h,g=new Set([hc,fc,dc]),p=new Set([Sn,ta,pr,ts,lc,uc]),S=new Uint32Array(4),I=new Int32Array(4),b={textures:[],min:[],max:[],resolution:[],intensity:[]},w=null,L=null,x=[],M=[],F=null;this.domElement=t,this.debug={checkShaderErrors:!0,diagnostics:{keywords:!1},onShaderError:null},this.autoClear=!0,this.autoClearColor=!0,this.autoClearDepth=!0,this.autoClearStencil=!0,this.sortObjects=!0,this.clippingPlanes=[],this.localClippingEnabled=!1,this.toneMapping=ga,this.toneMappingExposure=1,this.transmissionResolutionScale=1;let C=this,N=!1,U=null,D=null,H=null,W=null;this._outputColorSpace=vt;let J=0,V=0,j=null,q=-1,Q=null,xe=new je,ye=new je,Ke=null,Z=new we(0),pe=0,Me=t.width,Ce=t.height,me=1,He=null,Ft=null,Re=new je(0,0,Me,Ce),rt=new je(0,0,Me,Ce),gt=!1,Ze=new li,Jt=new Vu,Lt=!1,Cn=!1,xt=new Oe,Xn=new T,$t=new je,bn={background:null,fog:null,environment:null,overrideMaterial:null,isScene:!0},En=!1;function Rn(){return j===null?me:1}let O=n;function Pn(v,P){return t.getContext(v,P)}let _t,St,re,Bt,Pe,Be,A,y,B,ee,$,ie,oe,Y,K,se,ve,R,X,te,ae,ce,de;try{let v={alpha:!0,depth:i,stencil:s,antialias:o,premultipliedAlpha:l,preserveDrawingBuffer:u,powerPreference:c,failIfMajorPerformanceCaveat:d};if("setAttribute"in t&&t.setAttribute("data-engine",`three.js r${"188"}`),t.addEventListener("webglcontextlost",ze,!1),t.addEventListener("webglcontextrestored",Ie,!1),t.addEventListener("webglcontextcreationerror",fe,!1),O===null){let P="webgl2";if(O=Pn(P,v),O===null)throw Pn(P)?new Error("THREE.WebGLRenderer: Error creating WebGL context with your selected attributes."):new Error("THREE.WebGLRenderer: Error creating WebGL context.")}De()}catch(v){throw t.removeEventListener("webglcontextlost",ze,!1),t.removeEventListener("webglcontextrestored",Ie,!1),t.removeEventListener("webglcontextcreationerror",fe,!1),Ee("WebGLRenderer: "+v.message),v}function De(){_t=new fI(O),_t.init(),ae=new Kw(O,_t),St=new tI(O,_t,e,ae),re=new Xw(O,_t),St.reversedDepthBuffer&&f&&re.buffers.depth.setReversed(!0),D=O.createFramebuffer(),H=O.createFramebuffer(),W=O.createFramebuffer(),Bt=new mI(O),Pe=new Pw,Be=new Yw(O,_t,re,Pe,St,ae,Bt),A=new dI(C),y=new pb(O),ce=new QA(O,y),B=new hI(O,y,Bt,ce),ee=new xI(O,B,y,ce,Bt),R=new gI(O,St,Be),K=new nI(Pe),$=new Rw(C,A,_t,St,ce,K),ie=new jw(C,Pe),oe=new Fw,Y=new Hw(_t),ve=new jA(C,A,re,ee,m,l),se=new qw(C,ee,St),de=new Qw(O,Bt,St,re),X=new eI(O,_t,Bt),te=new pI(O,_t,Bt),Bt.programs=$.programs,C.capabilities=St,C.extensions=_t,C.properties=Pe,C.renderLists=oe,C.shadowMap=se,C.state=re,C.info=Bt}_!==Sn&&(F=new SI(_,t.width,t.height,o,i,s));let ne=new Lp(C,O);this.xr=ne,this.getContext=function(){return O},this.getContextAttributes=function(){return O.getContextAttributes()},this.forceContextLoss=function(){let v=_t.get("WEBGL_lose_context");v&&v.loseContext()},this.forceContextRestore=function(){let v=_t.get("WEBGL_lose_context");v&&v.restoreContext()},this.getPixelRatio=function(){return me},this.setPixelRatio=function(v){v===void 0||v===me||(me=v,this.setSize(Me,Ce,!1))},this.getSize=function(v){return v.set(Me,Ce)},this.setSize=function(v,P,G=!0){if(ne.isPresenting){Se("WebGLRenderer: Can't change size while VR device is presenting.");return}Me=v,Ce=P,t.width=Math.floor(v*me),t.height=Math.floor(P*me),G===!0&&(t.style.width=v+"px",t.style.height=P+"px"),F!==null&&F.setSize(t.width,t.height),this.setViewport(0,0,v,P)},this.getDrawingBufferSize=function(v){return v.set(Me*me,Ce*me).floor()},this.setDrawingBufferSize=function(v,P,G){Me=v,Ce=P,me=G,t.width=Math.floor(v*G),t.height=Math.floor(P*G),F!==null&&F.setSize(t.width,t.height),this.setViewport(0,0,v,P)},this.setEffects=function(v){if(_===Sn){Ee("WebGLRenderer: setEffects() requires outputBufferType set to HalfFloatType or FloatType.");return}if(v){for(let P=0;P<v.length;P++)if(v[P].isOutputPass===!0){Se("WebGLRenderer: OutputPass is not needed in setEffects(). Tone mapping and color space conversion are applied automatically.");break}}F.setEffects(v||[])},this.getCurrentViewport=function(v){return v.copy(xe)},this.getViewport=function(v){return v.copy(Re)},this.setViewport=function(v,P,G,k){v.isVector4?Re.set(v.x,v.y,v.z,v.w):Re.set(v,P,G,k),re.viewport(xe.copy(Re).multiplyScalar(Rn()).round())},this.getScissor=function(v){return v.copy(rt)},this.setScissor=function(v,P,G,k){v.isVector4?rt.set(v.x,v.y,v.z,v.w):rt.set(v,P,G,k),re.scissor(ye.copy(rt).multiplyScalar(Rn()).round())},this.getScissorTest=function(){return gt},this.setScissorTest=function(v){re.setScissorTest(gt=v)},this.setOpaqueSort=function(v){He=v},this.setTransparentSort=function(v){Ft=v},this.getClearColor=function(v){return v.copy(ve.getClearColor())},this.setClearColor=function(){ve.setClearColor(...arguments)},this.getClearAlpha=function(){return ve.getClearAlpha()},this.setClearAlpha=function(){ve.setClearAlpha(...arguments)},this.clear=function(v=!0,P=!0,G=!0){let k=0;if(v){let z=!1;if(j!==null){let le=j.texture.format;z=g.has(le)}if(z){let le=j.texture.type,be=p.has(le),ue=ve.getClearColor(),ge=ve.getClearAlpha(),Te=ue.r,Fe=ue.g,Je=ue.b;be?(S[0]=Te,S[1]=Fe,S[2]=Je,S[3]=ge,O.clearBufferuiv(O.COLOR,0,S)):(I[0]=Te,I[1]=Fe,I[2]=Je,I[3]=ge,O.clearBufferiv(O.COLOR,0,I))}else k|=O.COLOR_BUFFER_BIT}P&&(k|=O.DEPTH_BUFFER_BIT,this.state.buffers.depth.setMask(!0)),G&&(k|=O.STENCIL_BUFFER_BIT,this.state.buffers.stencil.setMask(4294967295)),k!==0&&O.clear(k)},this.clearColor=function(){this.clear(!0,!1,!1)},this.clearDepth=function(){this.clear(!1,!0,!1)},this.clearStencil=function(){this.clear(!1,!1,!0)},this.setNodesHandler=function(v){v.setRenderer(this),U=v},this.dispose=function(){t.removeEventListener("webglcontextlost",ze,!1),t.removeEventListener("webglcontextrestored",Ie,!1),t.removeEventListener("webglcontextcreationerror",fe,!1),F!==null&&F.dispose(),ve.dispose(),oe.dispose(),Y.dispose(),Be.dispose(),Pe.dispose(),A.dispose(),ee.dispose(),B.dispose(),ce.dispose(),de.dispose(),$.dispose(),ne.dispose(),ne.removeEventListener("sessionstart",fg),ne.removeEventListener("sessionend",hg),Ti.stop()};function ze(v){v.preventDefault(),no("WebGLRenderer: Context Lost."),N=!0}function Ie(){no("WebGLRenderer: Context Restored."),N=!1;let v=Bt.autoReset,P=se.enabled,G=se.autoUpdate,k=se.needsUpdate,z=se.type;De(),Bt.autoReset=v,se.enabled=P,se.autoUpdate=G,se.needsUpdate=k,se.type=z}function fe(v){Ee("WebGLRenderer: A WebGL context could not be created. Reason: ",v.statusMessage)}function Ge(v){let P=v.target;P.removeEventListener("dispose",Ge),Ot(P)}function Ot(v){Yn(v),Pe.remove(v)}function Yn(v){let P=Pe.get(v).programs;P!==void 0&&(P.forEach(function(G){$.releaseProgram(G)}),(v.isShaderMaterial||v.isNodeMaterial)&&$.releaseShaderCache(v))}this.renderBufferDirect=function(v,P,G,k,z,le){P===null&&(P=bn);let be=z.isMesh&&z.matrixWorld.determinantAffine()<0,ue=Zv(v,P,G,k,z);re.setMaterial(k,be);let ge=G.index,Te=1;if(k.wireframe===!0){if(ge=B.getWireframeAttribute(G),ge===void 0)return;Te=2}let Fe=G.drawRange,Je=G.attributes.position,Ae=Fe.start*Te,Ye=(Fe.start+Fe.count)*Te;le!==null&&(Ae=Math.max(Ae,le.start*Te),Ye=Math.min(Ye,(le.start+le.count)*Te)),ge!==null?(Ae=Math.max(Ae,0),Ye=Math.min(Ye,ge.count)):Je!=null&&(Ae=Math.max(Ae,0),Ye=Math.min(Ye,Je.count));let At=Ye-Ae;if(At<0||At===1/0)return;ce.setup(z,k,ue,G,ge);let dt,ot=X;if(ge!==null&&(dt=y.get(ge),ot=te,ot.setIndex(dt)),z.isMesh)k.wireframe===!0?(re.setLineWidth(k.wireframeLinewidth*Rn()),ot.setMode(O.LINES)):ot.setMode(O.TRIANGLES);else if(z.isLine){let Qt=k.linewidth;Qt===void 0&&(Qt=1),re.setLineWidth(Qt*Rn()),z.isLineSegments?ot.setMode(O.LINES):z.isLineLoop?ot.setMode(O.LINE_LOOP):ot.setMode(O.LINE_STRIP)}else z.isPoints?ot.setMode(O.POINTS):z.isSprite&&ot.setMode(O.TRIANGLES);if(z.isBatchedMesh)if(_t.get("WEBGL_multi_draw"))ot.renderMultiDraw(z._multiDrawStarts,z._multiDrawCounts,z._multiDrawCount);else{let Qt=z._multiDrawStarts,Le=z._multiDrawCounts,un=z._multiDrawCount,Qe=ge?y.get(ge).bytesPerElement:1,Ci=Pe.get(k).currentProgram.getUniforms();for(let en=0;en<un;en++)Ci.setValue(O,"_gl_DrawID",en),ot.render(Qt[en]/Qe,Le[en])}else if(z.isInstancedMesh)ot.renderInstances(Ae,At,z.count);else if(G.isInstancedBufferGeometry){let Qt=G._maxInstanceCount!==void 0?G._maxInstanceCount:1/0,Le=Math.min(G.instanceCount,Qt);ot.renderInstances(Ae,At,Le)}else ot.render(Ae,At)};function dg(v,P,G,k){U!==null&&v.isNodeMaterial&&U.setObject(k,v),Lt===!0&&K.setState(v,G,!1),v.transparent===!0&&v.side===kn&&v.forceSinglePass===!1?(v.side=pn,v.needsUpdate=!0,Ur(v,P,k),v.side=ma,v.needsUpdate=!0,Ur(v,P,k),v.side=kn):Ur(v,P,k)}this.compile=function(v,P,G=null){G===null&&(G=v),U!==null&&U.renderStart(v,P,G),L=Y.get(G),L.init(P),M.push(L),G.traverseVisible(function(z){z.isLight&&z.layers.test(P.layers)&&(L.pushLight(z),z.castShadow&&L.pushShadow(z))}),v!==G&&v.traverseVisible(function(z){z.isLight&&z.layers.test(P.layers)&&(L.pushLight(z),z.castShadow&&L.pushShadow(z))}),L.setupLights(),U!==null&&U.updateLights(L.state.lightsArray),Cn=this.localClippingEnabled,Lt=K.init(this.clippingPlanes,Cn),Lt===!0&&K.setGlobalState(this.clippingPlanes,P),U!==null&&se.render(L.state.shadowsArray,G,P);let k=new Set;return v.traverse(function(z){if(!(z.isMesh||z.isPoints||z.isLine||z.isSprite))return;let le=z.material;if(le)if(Array.isArray(le))for(let be=0;be<le.length;be++){let ue=le[be];dg(ue,G,P,z),k.add(ue)}else dg(le,G,P,z),k.add(le)}),L=M.pop(),U!==null&&U.renderEnd(),k},this.compileAsync=function(v,P,G=null){let k=this.compile(v,P,G);return new Promise(z=>{function le(){if(k.forEach(function(be){let ge=Pe.get(be).currentProgram;(ge===void 0||ge.isReady())&&k.delete(be)}),k.size===0){z(v);return}setTimeout(le,10)}_t.get("KHR_parallel_shader_compile")!==null?le():setTimeout(le,10)})};let Nf=null;function Yv(v){Nf&&Nf(v)}function fg(){Ti.stop()}function hg(){Ti.start()}let Ti=new U0;Ti.setAnimationLoop(Yv),typeof self<"u"&&Ti.setContext(self),this.setAnimationLoop=function(v){Nf=v,ne.setAnimationLoop(v),v===null?Ti.stop():Ti.start()},ne.addEventListener("sessionstart",fg),ne.addEventListener("sessionend",hg),this.render=function(v,P){if(P!==void 0&&P.isCamera!==!0){Ee("WebGLRenderer.render: camera is not an instance of THREE.Camera.");return}if(N===!0)return;U!==null&&U.renderStart(v,P);let G=ne.enabled===!0&&ne.isPresenting===!0,k=F!==null&&(j===null||G)&&F.begin(C,j);if(v.matrixWorldAutoUpdate===!0&&v.updateMatrixWorld(),P.parent===null&&P.matrixWorldAutoUpdate===!0&&P.updateMatrixWorld(),ne.enabled===!0&&ne.isPresenting===!0&&(F===null||F.isCompositing()===!1)&&(ne.cameraAutoUpdate===!0&&ne.updateCamera(P),P=ne.getCamera()),v.isScene===!0&&v.onBeforeRender(C,v,P,j),L=Y.get(v,M.length),L.init(P),L.state.textureUnits=Be.getTextureUnits(),M.push(L),xt.multiplyMatrices(P.projectionMatrix,P.matrixWorldInverse),P.isArrayCamera?Jt.setFromArrayCamera(P):Ze.setFromProjectionMatrix(xt,On,P.reversedDepth),Cn=this.localClippingEnabled,Lt=K.init(this.clippingPlanes,Cn),w=oe.get(v,x.length),w.init(),x.push(w),this.info.render.frame++,ne.enabled===!0&&ne.isPresenting===!0){let be=C.xr.getDepthSensingMesh();be!==null&&Uf(be,P,-1/0,C.sortObjects)}Uf(v,P,0,C.sortObjects),w.finish(),U!==null&&U.updateLights(L.state.lightsArray),C.sortObjects===!0&&w.sort(He,Ft),En=ne.enabled===!1||ne.isPresenting===!1||ne.hasDepthSensing()===!1,En&&ve.addToRenderList(w,v),this.info.autoReset===!0&&this.info.reset(),Lt===!0&&K.beginShadows();let z=L.state.shadowsArray;if(se.render(z,v,P),Lt===!0&&K.endShadows(),(k&&F.hasRenderPass())===!1){let be=w.opaque,ue=w.transmissive;if(L.setupLights(),P.isArrayCamera){let ge=P.cameras;if(ue.length>0)for(let Te=0,Fe=ge.length;Te<Fe;Te++){let Je=ge[Te];mg(be,ue,v,Je)}En&&ve.render(v);for(let Te=0,Fe=ge.length;Te<Fe;Te++){let Je=ge[Te];pg(w,v,Je,Je.viewport)}}else ue.length>0&&mg(be,ue,v,P),En&&ve.render(v),pg(w,v,P)}j!==null&&V===0&&(Be.updateMultisampleRenderTarget(j),Be.updateRenderTargetMipmap(j)),k&&F.end(C),v.isScene===!0&&v.onAfterRender(C,v,P),ce.resetDefaultState(),q=-1,Q=null,M.pop(),M.length>0?(L=M[M.length-1],Be.setTextureUnits(L.state.textureUnits),Lt===!0&&K.setGlobalState(C.clippingPlanes,L.state.camera)):L=null,x.pop(),x.length>0?w=x[x.length-1]:w=null,U!==null&&U.renderEnd()};function Uf(v,P,G,k){if(v.visible===!1)return;if(v.layers.test(P.layers)){if(v.isGroup)G=v.renderOrder;else if(v.isLOD)v.autoUpdate===!0&&v.update(P);else if(v.isLight)L.pushLight(v),v.castShadow&&L.pushShadow(v);else if(v.isSprite){let be=P.isArrayCamera?Jt:Ze;if(!v.frustumCulled||v.intersectsFrustum(be)){k&&$t.setFromMatrixPosition(v.matrixWorld).applyMatrix4(xt);let ue=ee.update(v),ge=v.material;ge.visible&&w.push(v,ue,ge,G,$t.z,null,P)}}else if(v.isMesh||v.isLine||v.isPoints){let be=P.isArrayCamera?Jt:Ze;if(!v.frustumCulled||v.intersectsFrustum(be)){let ue=ee.update(v),ge=v.material;if(k&&(v.boundingSphere!==void 0?(v.boundingSphere===null&&v.computeBoundingSphere(),$t.copy(v.boundingSphere.center)):(ue.boundingSphere===null&&ue.computeBoundingSphere(),$t.copy(ue.boundingSphere.center)),$t.applyMatrix4(v.matrixWorld).applyMatrix4(xt)),Array.isArray(ge)){let Te=ue.groups;for(let Fe=0,Je=Te.length;Fe<Je;Fe++){let Ae=Te[Fe],Ye=ge[Ae.materialIndex];Ye&&Ye.visible&&w.push(v,ue,Ye,G,$t.z,Ae,P)}}else ge.visible&&w.push(v,ue,ge,G,$t.z,null,P)}}}let le=v.children;for(let be=0,ue=le.length;be<ue;be++)Uf(le[be],P,G,k)}function pg(v,P,G,k){let{opaque:z,transmissive:le,transparent:be}=v;L.setupLightsView(G),Lt===!0&&K.setGlobalState(C.clippingPlanes,G),k&&re.viewport(xe.copy(k)),z.length>0&&zl(z,P,G),le.length>0&&zl(le,P,G),be.length>0&&zl(be,P,G),re.buffers.depth.setTest(!0),re.buffers.depth.setMask(!0),re.buffers.color.setMask(!0),re.setPolygonOffset(!1)}function mg(v,P,G,k){if((G.isScene===!0?G.overrideMaterial:null)!==null)return;if(L.state.transmissionRenderTarget[k.id]===void 0){let Ae=_t.has("EXT_color_buffer_half_float")||_t.has("EXT_color_buffer_float");L.state.transmissionRenderTarget[k.id]=new In(1,1,{generateMipmaps:!0,type:Ae?na:Sn,minFilter:xa,samples:Math.max(4,St.samples),stencilBuffer:s,resolveDepthBuffer:!1,resolveStencilBuffer:!1,storeMultisampledDepthBuffer:!1,storeMultisampledStencilBuffer:!1,colorSpace:qe.workingColorSpace})}let le=L.state.transmissionRenderTarget[k.id],be=k.viewport||xe;le.setSize(be.z*C.transmissionResolutionScale,be.w*C.transmissionResolutionScale);let ue=C.getRenderTarget(),ge=C.getActiveCubeFace(),Te=C.getActiveMipmapLevel();C.setRenderTarget(le),C.getClearColor(Z),pe=C.getClearAlpha(),pe<1&&C.setClearColor(16777215,.5),C.clear(),En&&ve.render(G);let Fe=C.toneMapping;C.toneMapping=ga;let Je=k.viewport;if(k.viewport!==void 0&&(k.viewport=void 0),L.setupLightsView(k),Lt===!0&&K.setGlobalState(C.clippingPlanes,k),zl(v,G,k),Be.updateMultisampleRenderTarget(le),Be.updateRenderTargetMipmap(le),_t.has("WEBGL_multisampled_render_to_texture")===!1){let Ae=!1;for(let Ye=0,At=P.length;Ye<At;Ye++){let dt=P[Ye],{object:ot,geometry:Qt,material:Le,group:un}=dt;if(Le.side===kn&&ot.layers.test(k.layers)){let Qe=Le.side;Le.side=pn,Le.needsUpdate=!0,gg(ot,G,k,Qt,Le,un),Le.side=Qe,Le.needsUpdate=!0,Ae=!0}}Ae===!0&&(Be.updateMultisampleRenderTarget(le),Be.updateRenderTargetMipmap(le))}C.setRenderTarget(ue,ge,Te),C.setClearColor(Z,pe),Je!==void 0&&(k.viewport=Je),C.toneMapping=Fe}function zl(v,P,G){let k=P.isScene===!0?P.overrideMaterial:null;for(let z=0,le=v.length;z<le;z++){let be=v[z],{object:ue,geometry:ge,group:Te}=be,Fe=be.material;Fe.allowOverride===!0&&k!==null&&(Fe=k),ue.layers.test(G.layers)&&gg(ue,P,G,ge,Fe,Te)}}function gg(v,P,G,k,z,le){U!==null&&z.isNodeMaterial&&U.setObject(v,z),v.onBeforeRender(C,P,G,k,z,le),v.modelViewMatrix.multiplyMatrices(G.matrixWorldInverse,v.matrixWorld),v.normalMatrix.getNormalMatrix(v.modelViewMatrix),z.onBeforeRender(C,P,G,k,v,le),z.transparent===!0&&z.side===kn&&z.forceSinglePass===!1?(z.side=pn,z.needsUpdate=!0,C.renderBufferDirect(G,P,k,z,v,le),z.side=ma,z.needsUpdate=!0,C.renderBufferDirect(G,P,k,z,v,le),z.side=kn):C.renderBufferDirect(G,P,k,z,v,le),v.onAfterRender(C,P,G,k,z,le)}function xg(v){let P=0;for(let G of v)G.texture!==null&&P++;return P}function Ur(v,P,G){P.isScene!==!0&&(P=bn);let k=Pe.get(v),z=L.state.lights,le=L.state.shadowsArray,be=z.state.version,ue=$.getParameters(v,z.state,le,P,G,L.state.lightProbeGridArray),ge=$.getProgramCacheKey(ue),Te=k.programs;k.environment=v.isMeshStandardMaterial||v.isMeshLambertMaterial||v.isMeshPhongMaterial?P.environment:null,k.fog=P.fog;let Fe=v.isMeshStandardMaterial||v.isMeshLambertMaterial&&!v.envMap||v.isMeshPhongMaterial&&!v.envMap;k.envMap=A.get(v.envMap||k.environment,Fe),k.envMapRotation=k.environment!==null&&v.envMap===null?P.environmentRotation:v.envMapRotation,Te===void 0&&(v.addEventListener("dispose",Ge),Te=new Map,k.programs=Te,k.programVariants=new Map);let Je=Te.get(ge);if(Je!==void 0){if(k.currentProgram===Je&&k.lightsStateVersion===be)return Sg(v,ue),Je}else ue.uniforms=$.getUniforms(v),U!==null&&v.isNodeMaterial&&U.build(v,G,ue),v.onBeforeCompile(ue,C),Je=$.acquireProgram(ue,ge),Te.set(ge,Je),k.uniforms=ue.uniforms;let Ae=k.uniforms;return(!v.isShaderMaterial&&!v.isRawShaderMaterial||v.clipping===!0)&&(Ae.clippingPlanes=K.uniform),Sg(v,ue),k.needsLights=$v(v),k.lightsStateVersion=be,k.needsLights&&(Ae.ambientLightColor.value=z.state.ambient,Ae.sunLights.value=z.state.sun,Ae.sunLightShadows.value=z.state.sunShadow,Ae.directionalLights.value=z.state.directional,Ae.directionalLightShadows.value=z.state.directionalShadow,Ae.spotLights.value=z.state.spot,Ae.spotLightShadows.value=z.state.spotShadow,Ae.rectAreaLights.value=z.state.rectArea,Ae.ltc_1.value=z.state.rectAreaLTC1,Ae.ltc_2.value=z.state.rectAreaLTC2,Ae.pointLights.value=z.state.point,Ae.pointLightShadows.value=z.state.pointShadow,Ae.hemisphereLights.value=z.state.hemi,Ae.sunShadowMatrix.value=z.state.sunShadowMatrix,Ae.sunShadowCascade.value=z.state.sunShadowCascade,Ae.directionalShadowMatrix.value=z.state.directionalShadowMatrix,Ae.spotLightMatrix.value=z.state.spotLightMatrix,Ae.spotLightMap.value=z.state.spotLightMap,Ae.pointShadowMatrix.value=z.state.pointShadowMatrix),k.numLightProbeGrids=xg(L.state.lightProbeGridArray),k.currentProgram=Je,k.uniformsList=null,Je}function Kv(v,P,G,k,z){let le=Pe.get(v),be=le.currentProgram.id+","+k+","+z,ue=le.programVariants.get(be);return ue===void 0?(ue=Ur(v,P,G),le.programVariants.set(be,ue)):(le.currentProgram=ue,le.uniformsList=null,le.outputColorSpace=k,le.toneMapping=z),ue}function _g(v){if(v.uniformsList===null){let P=v.currentProgram.getUniforms();v.uniformsList=gr.seqWithValue(P.seq,v.uniforms)}return v.uniformsList}function Sg(v,P){let G=Pe.get(v);G.outputColorSpace=P.outputColorSpace,G.batching=P.batching,G.batchingColor=P.batchingColor,G.instancing=P.instancing,G.instancingColor=P.instancingColor,G.instancingMorph=P.instancingMorph,G.skinning=P.skinning,G.morphTargets=P.morphTargets,G.morphNormals=P.morphNormals,G.morphColors=P.morphColors,G.morphTargetsCount=P.morphTargetsCount,G.numClippingPlanes=P.numClippingPlanes,G.numIntersection=P.numClipIntersection,G.vertexAlphas=P.vertexAlphas,G.vertexTangents=P.vertexTangents,G.toneMapping=P.toneMapping}function Zv(v,P,G,k,z){P.isScene!==!0&&(P=bn),Be.resetTextureUnits();let le=P.fog,be=k.isMeshStandardMaterial||k.isMeshLambertMaterial||k.isMeshPhongMaterial?P.environment:null,ue=j===null?C.outputColorSpace:j.isXRRenderTarget===!0?j.texture.colorSpace:qe.workingColorSpace,ge=k.isMeshStandardMaterial||k.isMeshLambertMaterial&&!k.envMap||k.isMeshPhongMaterial&&!k.envMap,Te=A.get(k.envMap||be,ge),Fe=k.vertexColors===!0&&!!G.attributes.color&&G.attributes.color.itemSize===4,Je=!!G.attributes.tangent&&(!!k.normalMap||k.anisotropy>0),Ae=!!G.morphAttributes.position,Ye=!!G.morphAttributes.normal,At=!!G.morphAttributes.color,dt=ga;k.toneMapped&&(j===null||j.isXRRenderTarget===!0)&&(dt=C.toneMapping);let ot=G.morphAttributes.position||G.morphAttributes.normal||G.morphAttributes.color,Qt=ot!==void 0?ot.length:0,Le=Pe.get(k),un=L.state.lights;if(Lt===!0&&(Cn===!0||v!==Q)){let pt=v===Q&&k.id===q;K.setState(k,v,pt)}let Qe=!1,Ci=!1;k.version===Le.__version?Le.needsLights&&Le.lightsStateVersion!==un.state.version||z.isBatchedMesh&&Le.batching===!1||!z.isBatchedMesh&&Le.batching===!0||z.isBatchedMesh&&Le.batchingColor===!0&&z._colorsTexture===null||z.isBatchedMesh&&Le.batchingColor===!1&&z._colorsTexture!==null||z.isInstancedMesh&&Le.instancing===!1||!z.isInstancedMesh&&Le.instancing===!0||z.isSkinnedMesh&&Le.skinning===!1||!z.isSkinnedMesh&&Le.skinning===!0||z.isInstancedMesh&&Le.instancingColor===!0&&z.instanceColor===null||z.isInstancedMesh&&Le.instancingColor===!1&&z.instanceColor!==null||z.isInstancedMesh&&Le.instancingMorph===!0&&z.morphTexture===null||z.isInstancedMesh&&Le.instancingMorph===!1&&z.morphTexture!==null||Le.envMap!==Te||k.fog===!0&&Le.fog!==le||Le.numClippingPlanes!==void 0&&(Le.numClippingPlanes!==K.numPlanes||Le.numIntersection!==K.numIntersection)||Le.vertexAlphas!==Fe||Le.vertexTangents!==Je||Le.morphTargets!==Ae||Le.morphNormals!==Ye||Le.morphColors!==At||Le.morphTargetsCount!==Qt||Le.numLightProbeGrids!==xg(L.state.lightProbeGridArray)?Qe=!0:(Le.outputColorSpace!==ue||Le.toneMapping!==dt)&&(Ci=!0):(Qe=!0,Le.__version=k.version);let en=Le.currentProgram;(Qe===!0||Ci===!0)&&(en=Ci===!0?Kv(k,P,z,ue,dt):Ur(k,P,z),U&&k.isNodeMaterial&&U.onUpdateProgram(k,en,Le));let Gl=!1,ei=!1,Ei=!1,$e=en.getUniforms(),Yt=Le.uniforms;if(re.useProgram(en.program)&&(Gl=!0,ei=!0,Ei=!0),k.id!==q&&(q=k.id,ei=!0),Gl||Q!==v){re.buffers.depth.getReversed()&&v.reversedDepth!==!0&&(v._reversedDepth=!0,v.updateProjectionMatrix()),$e.setValue(O,"projectionMatrix",v.projectionMatrix),$e.setValue(O,"viewMatrix",v.matrixWorldInverse);let kt=$e.map.cameraPosition;kt!==void 0&&kt.setValue(O,Xn.setFromMatrixPosition(v.matrixWorld)),St.logarithmicDepthBuffer&&$e.setValue(O,"logDepthBufFC",2/(Math.log(v.far+1)/Math.LN2)),(k.isMeshPhongMaterial||k.isMeshToonMaterial||k.isMeshLambertMaterial||k.isMeshBasicMaterial||k.isMeshStandardMaterial||k.isShaderMaterial)&&$e.setValue(O,"isOrthographic",v.isOrthographicCamera===!0),Q!==v&&(Q=v,ei=!0,Ei=!0)}if(Le.needsLights&&(un.state.sunShadowMap.length>0&&$e.setValue(O,"sunShadowMap",un.state.sunShadowMap,Be),un.state.directionalShadowMap.length>0&&$e.setValue(O,"directionalShadowMap",un.state.directionalShadowMap,Be),un.state.spotShadowMap.length>0&&$e.setValue(O,"spotShadowMap",un.state.spotShadowMap,Be),un.state.pointShadowMap.length>0&&$e.setValue(O,"pointShadowMap",un.state.pointShadowMap,Be)),z.isSkinnedMesh){$e.setOptional(O,z,"bindMatrix"),$e.setOptional(O,z,"bindMatrixInverse");let pt=z.skeleton;pt&&(pt.boneTexture===null&&pt.computeBoneTexture(),$e.setValue(O,"boneTexture",pt.boneTexture,Be))}z.isBatchedMesh&&($e.setOptional(O,z,"batchingTexture"),$e.setValue(O,"batchingTexture",z._matricesTexture,Be),$e.setOptional(O,z,"batchingIdTexture"),$e.setValue(O,"batchingIdTexture",z._indirectTexture,Be),$e.setOptional(O,z,"batchingColorTexture"),z._colorsTexture!==null&&$e.setValue(O,"batchingColorTexture",z._colorsTexture,Be));let Kn=G.morphAttributes;if((Kn.position!==void 0||Kn.normal!==void 0||Kn.color!==void 0)&&R.update(z,G,en),(ei||Le.receiveShadow!==z.receiveShadow)&&(Le.receiveShadow=z.receiveShadow,$e.setValue(O,"receiveShadow",z.receiveShadow)),(k.isMeshStandardMaterial||k.isMeshLambertMaterial||k.isMeshPhongMaterial)&&k.envMap===null&&P.environment!==null&&(Yt.envMapIntensity.value=P.environmentIntensity),Yt.dfgLUT!==void 0&&(Yt.dfgLUT.value=tT()),ei){if($e.setValue(O,"toneMappingExposure",C.toneMappingExposure),Le.needsLights&&Jv(Yt,Ei),le&&k.fog===!0&&ie.refreshFogUniforms(Yt,le),ie.refreshMaterialUniforms(Yt,k,me,Ce,L.state.transmissionRenderTarget[v.id]),Le.needsLights&&Le.numLightProbeGrids>0){let pt=b,kt=0;for(let sa of L.state.lightProbeGridArray)sa.texture!==null&&(pt.textures[kt]=sa.texture,pt.min[kt]=sa.boundingBox.min,pt.max[kt]=sa.boundingBox.max,pt.resolution[kt]=sa.resolution,pt.intensity[kt]=sa.intensity,kt++);for(let sa in pt)pt[sa].length=kt;Yt.probesSH.value=pt.textures,Yt.probesMin.value=pt.min,Yt.probesMax.value=pt.max,Yt.probesResolution.value=pt.resolution,Yt.probesIntensity.value=pt.intensity}gr.upload(O,_g(Le),Yt,Be)}if(k.isShaderMaterial&&k.uniformsNeedUpdate===!0&&(gr.upload(O,_g(Le),Yt,Be),k.uniformsNeedUpdate=!1),k.isSpriteMaterial&&$e.setValue(O,"center",z.center),$e.setValue(O,"modelViewMatrix",z.modelViewMatrix),$e.setValue(O,"normalMatrix",z.normalMatrix),$e.setValue(O,"modelMatrix",z.matrixWorld),k.uniformsGroups!==void 0){let pt=k.uniformsGroups;for(let kt=0,sa=pt.length;kt<sa;kt++){let vg=pt[kt];de.update(vg,en),de.bind(vg,en)}}return en}function Jv(v,P){v.ambientLightColor.needsUpdate=P,v.sunLights.needsUpdate=P,v.sunLightShadows.needsUpdate=P,v.directionalLights.needsUpdate=P,v.directionalLightShadows.needsUpdate=P,v.pointLights.needsUpdate=P,v.pointLightShadows.needsUpdate=P,v.spotLights.needsUpdate=P,v.spotLightShadows.needsUpdate=P,v.rectAreaLights.needsUpdate=P,v.hemisphereLights.needsUpdate=P}function $v(v){return v.isMeshLambertMaterial||v.isMeshToonMaterial||v.isMeshPhongMaterial||v.isMeshStandardMaterial||v.isShadowMaterial||v.isShaderMaterial&&v.lights===!0}this.getActiveCubeFace=function(){return J},this.getActiveMipmapLevel=function(){return V},this.getRenderTarget=function(){return j},this.setRenderTargetTextures=function(v,P,G){let k=Pe.get(v);k.__autoAllocateDepthBuffer=v.resolveDepthBuffer===!1,k.__autoAllocateDepthBuffer===!1&&(k.__useRenderToTexture=!1),Pe.get(v.texture).__webglTexture=P,Pe.get(v.depthTexture).__webglTexture=k.__autoAllocateDepthBuffer?void 0:G,k.__hasExternalTextures=!0},this.setRenderTargetFramebuffer=function(v,P){let G=Pe.get(v);G.__webglFramebuffer=P,G.__useDefaultFramebuffer=P===void 0},this.setRenderTarget=function(v,P=0,G=0){j=v,J=P,V=G;let k=null,z=!1,le=!1;if(v){let ue=Pe.get(v);if(ue.__useDefaultFramebuffer!==void 0){re.bindFramebuffer(O.FRAMEBUFFER,ue.__webglFramebuffer),xe.copy(v.viewport),ye.copy(v.scissor),Ke=v.scissorTest,re.viewport(xe),re.scissor(ye),re.setScissorTest(Ke),q=-1;return}else if(ue.__webglFramebuffer===void 0)Be.setupRenderTarget(v);else if(ue.__hasExternalTextures)Be.rebindTextures(v,Pe.get(v.texture).__webglTexture,Pe.get(v.depthTexture).__webglTexture);else if(v.depthBuffer){let Fe=v.depthTexture;if(ue.__boundDepthTexture!==Fe){if(Fe!==null&&Pe.has(Fe)&&(v.width!==Fe.image.width||v.height!==Fe.image.height))throw new Error("THREE.WebGLRenderer: Attached DepthTexture is initialized to the incorrect size.");Be.setupDepthRenderbuffer(v)}}let ge=v.texture;(ge.isData3DTexture||ge.isDataArrayTexture||ge.isCompressedArrayTexture)&&(le=!0);let Te=Pe.get(v).__webglFramebuffer;v.isWebGLCubeRenderTarget?(Array.isArray(Te[P])?k=Te[P][G]:k=Te[P],z=!0):v.samples>0&&Be.useMultisampledRTT(v)===!1?k=Pe.get(v).__webglMultisampledFramebuffer:Array.isArray(Te)?k=Te[G]:k=Te,xe.copy(v.viewport),ye.copy(v.scissor),Ke=v.scissorTest}else xe.copy(Re).multiplyScalar(me).round(),ye.copy(rt).multiplyScalar(me).round(),Ke=gt;if(G!==0&&(k=D),re.bindFramebuffer(O.FRAMEBUFFER,k)&&re.drawBuffers(v,k),re.viewport(xe),re.scissor(ye),re.setScissorTest(Ke),z){let ue=Pe.get(v.texture);O.framebufferTexture2D(O.FRAMEBUFFER,O.COLOR_ATTACHMENT0,O.TEXTURE_CUBE_MAP_POSITIVE_X+P,ue.__webglTexture,G)}else if(le){let ue=P;for(let ge=0;ge<v.textures.length;ge++){let Te=Pe.get(v.textures[ge]);O.framebufferTextureLayer(O.FRAMEBUFFER,O.COLOR_ATTACHMENT0+ge,Te.__webglTexture,G,ue)}}else if(v!==null&&G!==0){let ue=Pe.get(v.texture);O.framebufferTexture2D(O.FRAMEBUFFER,O.COLOR_ATTACHMENT0,O.TEXTURE_2D,ue.__webglTexture,G)}q=-1};function yg(v){let P=Pe.get(v);return(P.__readFormat!==v.format||P.__readType!==v.type)&&(P.__readFormat=v.format,P.__readType=v.type,P.__formatReadable=St.textureFormatReadable(v.format),P.__typeReadable=St.textureTypeReadable(v.type)),P}this.readRenderTargetPixels=function(v,P,G,k,z,le,be,ue=0){if(!(v&&v.isWebGLRenderTarget)){Ee("WebGLRenderer.readRenderTargetPixels: renderTarget is not THREE.WebGLRenderTarget.");return}let ge=Pe.get(v).__webglFramebuffer;if(v.isWebGLCubeRenderTarget&&be!==void 0&&(ge=ge[be]),Array.isArray(ge)&&(ge=ge[0]),ge){let Te=re.getBoundFramebuffer(O.READ_FRAMEBUFFER);re.bindFramebuffer(O.READ_FRAMEBUFFER,ge);try{let Fe=v.textures[ue],Je=Fe.format,Ae=Fe.type;v.textures.length>1&&O.readBuffer(O.COLOR_ATTACHMENT0+ue);let Ye=yg(Fe);if(Ye.__formatReadable===!1){Ee("WebGLRenderer.readRenderTargetPixels: renderTarget is not in RGBA or implementation defined format.");return}if(Ye.__typeReadable===!1){Ee("WebGLRenderer.readRenderTargetPixels: renderTarget is not in UnsignedByteType or implementation defined type.");return}P>=0&&P<=v.width-k&&G>=0&&G<=v.height-z&&O.readPixels(P,G,k,z,ae.convert(Je),ae.convert(Ae),le)}finally{re.bindFramebuffer(O.READ_FRAMEBUFFER,Te)}}},this.readRenderTargetPixelsAsync=async function(v,P,G,k,z,le,be,ue=0){if(!(v&&v.isWebGLRenderTarget))throw new Error("THREE.WebGLRenderer.readRenderTargetPixels: renderTarget is not THREE.WebGLRenderTarget.");let ge=Pe.get(v).__webglFramebuffer;if(v.isWebGLCubeRenderTarget&&be!==void 0&&(ge=ge[be]),Array.isArray(ge)&&(ge=ge[0]),ge)if(P>=0&&P<=v.width-k&&G>=0&&G<=v.height-z){let Te=re.getBoundFramebuffer(O.READ_FRAMEBUFFER);re.bindFramebuffer(O.READ_FRAMEBUFFER,ge);let Fe=v.textures[ue],Je=Fe.format,Ae=Fe.type;v.textures.length>1&&O.readBuffer(O.COLOR_ATTACHMENT0+ue);let Ye=yg(Fe);if(Ye.__formatReadable===!1)throw new Error("THREE.WebGLRenderer.readRenderTargetPixelsAsync: renderTarget is not in RGBA or implementation defined format.");if(Ye.__typeReadable===!1)throw new Error("THREE.WebGLRenderer.readRenderTargetPixelsAsync: renderTarget is not in UnsignedByteType or implementation defined type.");let At=O.createBuffer();O.bindBuffer(O.PIXEL_PACK_BUFFER,At),O.bufferData(O.PIXEL_PACK_BUFFER,le.byteLength,O.STREAM_READ),O.readPixels(P,G,k,z,ae.convert(Je),ae.convert(Ae),0),O.bindBuffer(O.PIXEL_PACK_BUFFER,null),re.bindFramebuffer(O.READ_FRAMEBUFFER,Te);let dt=O.fenceSync(O.SYNC_GPU_COMMANDS_COMPLETE,0);return O.flush(),await u0(O,dt,4),O.bindBuffer(O.PIXEL_PACK_BUFFER,At),O.getBufferSubData(O.PIXEL_PACK_BUFFER,0,le),O.bindBuffer(O.PIXEL_PACK_BUFFER,null),O.deleteBuffer(At),O.deleteSync(dt),le}else throw new Error("THREE.WebGLRenderer.readRenderTargetPixelsAsync: requested read bounds are out of range.")},this.copyFramebufferToTexture=function(v,P=null,G=0){let k=Math.pow(2,-G),z=Math.floor(v.image.width*k),le=Math.floor(v.image.height*k),be=P!==null?P.x:0,ue=P!==null?P.y:0;Be.setTexture2D(v,0),re.activeTexture(O.TEXTURE0),O.copyTexSubImage2D(O.TEXTURE_2D,G,0,0,be,ue,z,le),re.unbindTexture()},this.copyTextureToTexture=function(v,P,G=null,k=null,z=0,le=0){let be,ue,ge,Te,Fe,Je,Ae,Ye,At,dt=v.isCompressedTexture?v.mipmaps[le]:v.image;if(G!==null)be=G.max.x-G.min.x,ue=G.max.y-G.min.y,ge=G.isBox3?G.max.z-G.min.z:1,Te=G.min.x,Fe=G.min.y,Je=G.isBox3?G.min.z:0;else{let $e=Math.pow(2,-z);be=Math.floor(v.width*$e),ue=Math.floor(v.height*$e),v.isDataArrayTexture?ge=dt.depth:v.isData3DTexture?ge=Math.floor(dt.depth*$e):ge=1,Te=0,Fe=0,Je=0}k!==null?(Ae=k.x,Ye=k.y,At=k.z):(Ae=0,Ye=0,At=0);let ot=ae.convert(P.format),Qt=ae.convert(P.type),Le;P.isData3DTexture?(Be.setTexture3D(P,0),Le=O.TEXTURE_3D):P.isDataArrayTexture||P.isCompressedArrayTexture?(Be.setTexture2DArray(P,0),Le=O.TEXTURE_2D_ARRAY):(Be.setTexture2D(P,0),Le=O.TEXTURE_2D),re.activeTexture(O.TEXTURE0),re.pixelStorei(O.UNPACK_FLIP_Y_WEBGL,P.flipY),re.pixelStorei(O.UNPACK_PREMULTIPLY_ALPHA_WEBGL,P.premultiplyAlpha),re.pixelStorei(O.UNPACK_ALIGNMENT,P.unpackAlignment);let un=re.getParameter(O.UNPACK_ROW_LENGTH),Qe=re.getParameter(O.UNPACK_IMAGE_HEIGHT),Ci=re.getParameter(O.UNPACK_SKIP_PIXELS),en=re.getParameter(O.UNPACK_SKIP_ROWS),Gl=re.getParameter(O.UNPACK_SKIP_IMAGES);re.pixelStorei(O.UNPACK_ROW_LENGTH,dt.width),re.pixelStorei(O.UNPACK_IMAGE_HEIGHT,dt.height),re.pixelStorei(O.UNPACK_SKIP_PIXELS,Te),re.pixelStorei(O.UNPACK_SKIP_ROWS,Fe),re.pixelStorei(O.UNPACK_SKIP_IMAGES,Je);let ei=v.isDataArrayTexture||v.isData3DTexture,Ei=P.isDataArrayTexture||P.isData3DTexture;if(v.isDepthTexture){let $e=Pe.get(v),Yt=Pe.get(P),Kn=Pe.get($e.__renderTarget),pt=Pe.get(Yt.__renderTarget);re.bindFramebuffer(O.READ_FRAMEBUFFER,Kn.__webglFramebuffer),re.bindFramebuffer(O.DRAW_FRAMEBUFFER,pt.__webglFramebuffer);for(let kt=0;kt<ge;kt++)ei&&(O.framebufferTextureLayer(O.READ_FRAMEBUFFER,O.COLOR_ATTACHMENT0,Pe.get(v).__webglTexture,z,Je+kt),O.framebufferTextureLayer(O.DRAW_FRAMEBUFFER,O.COLOR_ATTACHMENT0,Pe.get(P).__webglTexture,le,At+kt)),O.blitFramebuffer(Te,Fe,Te+be,Fe+ue,Ae,Ye,Ae+be,Ye+ue,O.DEPTH_BUFFER_BIT,O.NEAREST);re.bindFramebuffer(O.READ_FRAMEBUFFER,null),re.bindFramebuffer(O.DRAW_FRAMEBUFFER,null)}else if(z!==0||v.isRenderTargetTexture||Pe.has(v)){let $e=Pe.get(v),Yt=Pe.get(P);re.bindFramebuffer(O.READ_FRAMEBUFFER,H),re.bindFramebuffer(O.DRAW_FRAMEBUFFER,W);for(let Kn=0;Kn<ge;Kn++)ei?O.framebufferTextureLayer(O.READ_FRAMEBUFFER,O.COLOR_ATTACHMENT0,$e.__webglTexture,z,Je+Kn):O.framebufferTexture2D(O.READ_FRAMEBUFFER,O.COLOR_ATTACHMENT0,O.TEXTURE_2D,$e.__webglTexture,z),Ei?O.framebufferTextureLayer(O.DRAW_FRAMEBUFFER,O.COLOR_ATTACHMENT0,Yt.__webglTexture,le,At+Kn):O.framebufferTexture2D(O.DRAW_FRAMEBUFFER,O.COLOR_ATTACHMENT0,O.TEXTURE_2D,Yt.__webglTexture,le),z!==0?O.blitFramebuffer(Te,Fe,Te+be,Fe+ue,Ae,Ye,Ae+be,Ye+ue,O.COLOR_BUFFER_BIT,O.NEAREST):Ei?O.copyTexSubImage3D(Le,le,Ae,Ye,At+Kn,Te,Fe,be,ue):O.copyTexSubImage2D(Le,le,Ae,Ye,Te,Fe,be,ue);re.bindFramebuffer(O.READ_FRAMEBUFFER,null),re.bindFramebuffer(O.DRAW_FRAMEBUFFER,null)}else Ei?v.isDataTexture||v.isData3DTexture?O.texSubImage3D(Le,le,Ae,Ye,At,be,ue,ge,ot,Qt,dt.data):P.isCompressedArrayTexture?O.compressedTexSubImage3D(Le,le,Ae,Ye,At,dt.width,dt.height,ge,ot,dt.data):O.texSubImage3D(Le,le,Ae,Ye,At,be,ue,ge,ot,Qt,dt):v.isDataTexture?O.texSubImage2D(O.TEXTURE_2D,le,Ae,Ye,be,ue,ot,Qt,dt.data):v.isCompressedTexture?O.compressedTexSubImage2D(O.TEXTURE_2D,le,Ae,Ye,dt.width,dt.height,ot,dt.data):O.texSubImage2D(O.TEXTURE_2D,le,Ae,Ye,be,ue,ot,Qt,dt);re.pixelStorei(O.UNPACK_ROW_LENGTH,un),re.pixelStorei(O.UNPACK_IMAGE_HEIGHT,Qe),re.pixelStorei(O.UNPACK_SKIP_PIXELS,Ci),re.pixelStorei(O.UNPACK_SKIP_ROWS,en),re.pixelStorei(O.UNPACK_SKIP_IMAGES,Gl),le===0&&P.generateMipmaps===!0&&P.mipmapsAutoUpdate===!0&&O.generateMipmap(Le),re.unbindTexture()},this.initRenderTarget=function(v){Pe.get(v).__webglFramebuffer===void 0&&Be.setupRenderTarget(v)},this.initTexture=function(v){v.isCubeTexture?Be.setTextureCube(v,0):v.isData3DTexture?Be.setTexture3D(v,0):v.isDataArrayTexture||v.isCompressedArrayTexture?Be.setTexture2DArray(v,0):Be.setTexture2D(v,0),re.unbindTexture()},this.resetState=function(){J=0,V=0,j=null,re.reset(),ce.reset()},typeof __THREE_DEVTOOLS__<"u"&&__THREE_DEVTOOLS__.dispatchEvent(new CustomEvent("observe",{detail:this}))}get coordinateSystem(){return On}get outputColorSpace(){return this._outputColorSpace}set outputColorSpace(e){this._outputColorSpace=e;let t=this.getContext();t.drawingBufferColorSpace=qe._getDrawingBufferColorSpace(e),t.unpackColorSpace=qe._getUnpackColorSpace()}};var is=Math.PI/180,K0=1e-12;function Ct(a,e,t){return Math.min(Math.max(a,e),t)}function qt(a,e,t){return a+t*(e-a)}function ed(a,e){let t=0;for(let n=0;n<a.length;n++)t+=a[n]*e[n];return t}function Ma(a){return Math.sqrt(ed(a,a))}function Z0(a){let e=[];for(let t=0;t<a.length;t+=3)e.push(a.slice(t,t+3));return e}function Wa(a,e){return[a[0]+e[0],a[1]+e[1],a[2]+e[2]]}function aa(a,e){return[a[0]-e[0],a[1]-e[1],a[2]-e[2]]}function ia(a,e){return[e*a[0],e*a[1],e*a[2]]}function gi(a,e){return Ma(aa(a,e))}function as(a,e){return[a[1]*e[2]-a[2]*e[1],a[2]*e[0]-a[0]*e[2],a[0]*e[1]-a[1]*e[0]]}function It(a,e){let t=Math.sin(e/2);return[a==="x"?t:0,a==="y"?t:0,a==="z"?t:0,Math.cos(e/2)]}function J0([a,e,t],[n,i,s],[r,o,l]){let c=[[1+a-i-l,e+n,r+t,s-o],[e+n,1-a+i-l,s+o,r-t],[r+t,s+o,1-a-i+l,e-n],[s-o,r-t,e-n,1+a+i+l]].reduce((d,f)=>Ma(f)>Ma(d)?f:d);return nT(c)}function Sr(a){let e=Ma(a)+K0,t=Math.sin(e/2)/e;return[t*a[0],t*a[1],t*a[2],Math.cos(e/2)]}function Ap([a,e,t,n]){let i=Math.sqrt(a*a+e*e+t*t)+K0,s=2*Math.atan2(i,Math.abs(n)),r=(n<0?-s:s)/i;return[a*r,e*r,t*r]}function Et(a,e){return[a[3]*e[0]+a[0]*e[3]+a[1]*e[2]-a[2]*e[1],a[3]*e[1]+a[1]*e[3]+a[2]*e[0]-a[0]*e[2],a[3]*e[2]+a[2]*e[3]+a[0]*e[1]-a[1]*e[0],a[3]*e[3]-a[0]*e[0]-a[1]*e[1]-a[2]*e[2]]}function $0(a,e,t){let n=a.slice();for(let i=0;i<a.length;i+=4){let s=i+4,r=0,o=0;for(let u=i;u<s;u++)r+=a[u]*e[u];for(let u=i;u<s;u++)n[u]=qt(a[u],r<0?-e[u]:e[u],t),o+=n[u]*n[u];let l=Math.sqrt(o);for(let u=i;u<s;u++)n[u]/=l}return n}function nT(a){let e=Ma(a);return[a[0]/e,a[1]/e,a[2]/e,a[3]/e]}function qa(a){return[-a[0],-a[1],-a[2],a[3]]}function ln(a,e){let t=as(a,e),n=as(a,t),i=a[3];return[e[0]+2*(i*t[0]+n[0]),e[1]+2*(i*t[1]+n[1]),e[2]+2*(i*t[2]+n[2])]}function j0(a){let[e,,t]=ln(a,[0,0,1]);return Math.atan2(e,t)}function yr(a,e,t){return Ct((t-a)/(e-a),0,1)}function vr(a,e){return 1-Math.exp(-a/e)}function Kt(a,e){return qt(a,e,Math.random())}function td(a){return a*a*(3-2*a)}var nd={low:[[0,0,0],[-2.618,-1.222,-.698],[-2.618,-1.222,-1.396],[-.524,-.349,-.384],[-.052,-.524,-.524],[-.052,-.524,-.524],[-.349,-.314,-.314],[-.96,-.611,-.524],[-.96,-.698,-.524],[-.349,-.314,-.314],[-.873,0,0],[-.873,0,0],[-.524,-.611,-.436],[0,-.489,-.384],[0,-.314,-.524],[-.96,-1.047,-.611],[-1.92,-2.269,-1.833],[-1.92,-1.222,-1.396],[-1.134,-2.705,-1.134],[-1.134,-.052,-1.134],[-1.92,-.785,-1.222],[-1.92,-.785,-1.222],[0,0,-.314],[0,0,.314]],high:[[0,0,0],[.698,1.222,1.396],[.698,1.222,.698],[.873,.349,.384],[2.793,.524,.524],[2.793,.524,.524],[.698,.314,.314],[.96,.698,.524],[.96,.611,.524],[.489,.314,.314],[.349,0,0],[.349,0,0],[.785,.611,.436],[0,.314,.524],[0,.489,.384],[.873,1.047,.611],[2.094,1.222,1.396],[2.094,2.269,1.833],[1.134,.052,1.134],[1.134,2.705,1.134],[1.745,.785,1.222],[1.745,.785,1.222],[0,0,-.314],[0,0,.314]],bits:[[0,0,0],[9,7,8],[9,7,8],[8,6,7],[7,4,6],[7,4,6],[7,6,7],[6,5,4],[6,5,4],[6,6,6],[3,0,0],[3,0,0],[5,5,5],[0,6,6],[0,6,6],[7,7,7],[8,8,8],[8,8,8],[6,8,6],[6,8,6],[6,5,5],[6,5,5],[0,0,0],[0,0,0]]};var ad=nd.bits.map((a,e)=>a.map((t,n)=>({bits:t,low:nd.low[e][n],high:nd.high[e][n]})));var Mr=24,mn=0,Q0=3,id=9,br=12,Lr=15,e_=[1,2],t_=[7,8],n_=[13,14],a_=[20,21],i_=[[13,16,18,20],[14,17,19,21]];function s_(a,e){let t=4*e;return a.rotationsXyzw.slice(t,t+4)}function wp(a,e,t){return{timeS:qt(a.timeS,e.timeS,t),pelvis:a.pelvis.map((n,i)=>qt(n,e.pelvis[i],t)),rotationsXyzw:$0(a.rotationsXyzw,e.rotationsXyzw,t),confidence:qt(a.confidence,e.confidence,t)}}function r_(a){let e=ad.flatMap((t,n)=>{let i=s_(a,n);if(n===mn)return i;let s=Ap(i),r=t.map(({low:o,high:l},u)=>Ct(s[u],o,l));return Sr(r)});return{...a,rotationsXyzw:e}}var iT=["disconnected","full","internal"],Ue=class extends Error{name="EgocastError";code;constructor(e,t){super(t),this.code=e}};function xi(a){return iT.includes(a.code)}function st(){return performance.now()/1e3}function zn(a,e){let t=setTimeout(e,a*1e3);return()=>clearTimeout(t)}function ss(a){return new Promise(e=>zn(a,e))}var _i=class{previousTimeS=NaN;advanceTo(e){let t=e-this.previousTimeS;return this.previousTimeS=e,t>0?Math.min(t,1):0}};async function o_(a,e,t,n){let{method:i,headers:s,body:r}=e,o=new AbortController,l=()=>o.abort(),u=e.signal?AbortSignal.any([o.signal,e.signal]):o.signal,c=zn(t,l);try{let d=await fetch(a,{method:i,headers:s,body:r,signal:u}),f=d.body?.getReader(),h=[];for(;f;){c(),c=zn(n,l);let{done:m,value:_}=await f.read();if(m)break;h.push(_)}return{status:d.status,content:await new Blob(h).arrayBuffer()}}finally{c()}}async function l_(a,e,t){let{method:n,headers:i,body:s,onProgress:r,signal:o}=e;o?.throwIfAborted();let l=new XMLHttpRequest;l.open(n,a),l.responseType="arraybuffer",l.timeout=t*1e3;for(let[d,f]of Object.entries(i))l.setRequestHeader(d,f);l.upload.onprogress=({loaded:d,total:f})=>r?.(f?d/f:1);let u=()=>l.abort();o?.addEventListener("abort",u);let c=new Promise(d=>l.addEventListener("loadend",d));if(l.send(s),await c,o?.removeEventListener("abort",u),!l.status)throw new Error(`the upload to ${a} received no response`);return{status:l.status,content:l.response}}var sT=20,sd=class{token="";callback;pendingRenewal;assignment=Promise.withResolvers();callbackTimeoutS;constructor(e,t=sT){this.callbackTimeoutS=t,this.setToken(e)}get nextAssignment(){return this.assignment.promise}setToken(e){typeof e=="function"?(this.callback=e,this.token=""):this.token=e,this.assignment.resolve(),this.assignment=Promise.withResolvers()}async getToken(e=""){return this.token!==""&&this.token!==e||!this.callback?this.token:(this.pendingRenewal??=this.renewToken(this.callback).finally(()=>this.pendingRenewal=void 0),this.pendingRenewal)}async renewToken(e){let t=Promise.withResolvers(),n=this.callbackTimeoutS,i=zn(n,()=>t.reject(`no result in ${n} s`)),s;try{s=await Promise.race([e(),t.promise])}catch(r){throw r instanceof Ue?r:new Ue("disconnected",`the token callback failed: ${r}`)}finally{i()}if(typeof s!="string")throw new Ue("bad_token",`the token callback returned ${typeof s}; it must return a string`);return this.token=s,s}};var rT=["disconnected","full"],oT=300,lT=/^[!-~]+$/,uT={responseS:20,failoverS:5,uploadS:180,readS:20},rs=class{tokenProvider;urls;timeouts;constructor(e,t,n=uT){let i=typeof e=="string"?e.split(","):e;if(!i.length)throw new Ue("bad_input","the list of server URLs is empty");this.urls=i.map(s=>s.trim().replace(/\/$/,"")),this.tokenProvider=new sd(t),this.timeouts=n}get token(){return this.tokenProvider.token}set token(e){this.tokenProvider.setToken(e)}get url(){return this.urls[0]}deprioritizeUrl(e){let t=this.urls.filter(n=>n!==e);this.urls=[...t,e]}async sendRequest(e,t,n,i){let s={...i,...u_(e,n)},r=await this.tokenProvider.getToken();try{return await this.sendWithFailover(t,c_(s,r))}catch(o){if(o.code!=="bad_token")throw o;let l=await this.tokenProvider.getToken(r);if(l===r)throw o;return this.sendWithFailover(t,c_(s,l))}}async requestJson(e,t,n){return Tp(await this.sendRequest(e,t,n))}async requestJsonAnonymously(e,t,n){return Tp(await this.sendWithFailover(t,u_(e,n)))}async sendWithFailover(e,t){let{urls:n}=this;for(let i of n.slice(0,-1))try{return await this.sendToNode(i,e,t,this.timeouts.failoverS)}catch(s){if(!rT.includes(s.code))throw s;this.deprioritizeUrl(i)}return this.sendToNode(n[n.length-1],e,t,this.timeouts.responseS)}async sendToNode(e,t,n,i){let s=`${e}/v1/${t}`,r=n.body instanceof Blob?this.timeouts.uploadS:i,o=n.onProgress?l_(s,n,r):o_(s,n,r,this.timeouts.readS),{status:l,content:u}=await o.catch(()=>{throw n.signal?.throwIfAborted(),new Ue("disconnected",`cannot reach ${e}`)});if(l>=oT)throw cT(e,l,u);return u}};async function Cp(a,e){let t=new rs(a,""),{token:n}=await t.requestJsonAnonymously("POST","tickets/redeem",{ticket:e});return n}function u_(a,e){return e instanceof Blob?{method:a,headers:{"Content-Type":"application/octet-stream"},body:e}:{method:a,headers:{"Content-Type":"application/json"},body:JSON.stringify(e)}}function c_(a,e){let t=e.trim();if(!lT.test(t))throw new Ue("bad_token","the token is empty or malformed; create one with `egocast token`");return{...a,headers:{...a.headers,Authorization:`Bearer ${t}`}}}function Tp(a){return JSON.parse(new TextDecoder().decode(a))}function cT(a,e,t){let n=`${a} responded with HTTP status ${e}`;try{let{code:i,message:s}=Tp(t);return new Ue(i??"disconnected",s??n)}catch{return new Ue("disconnected",n)}}var dT=.1;function d_(a,e,t){let n=Math.max(a.timeS,e.timeS-dT),i=Math.max(t-n,0)/(e.timeS-n);return{timeS:t,leftHand:rd(a.leftHand,e.leftHand,i),rightHand:rd(a.rightHand,e.rightHand,i),face:a.face&&od(a.face,e.face,i),gaze:a.gaze&&od(a.gaze,e.gaze,i)}}function rd(a,e,t){return!a||!e?a:{angles:od(a.angles,e.angles,t),pinch:od(a.pinch,e.pinch,t)}}function od(a,e,t){return e?a.map((n,i)=>qt(n,e[i],t)):a}var fT=64,ld=class{expressions=[];get latest(){return this.expressions.at(-1)}addExpression(e){return this.latest&&e.timeS<=this.latest.timeS?!1:(this.expressions.push(e),this.expressions.length>fT&&this.expressions.shift(),!0)}sampleExpression(e){let t=this.expressions.findLastIndex(i=>i.timeS<=e);if(t<0)return this.expressions.at(0);let n=this.expressions.at(t+1);return n?d_(this.expressions[t],n,e):this.latest}clear(){this.expressions=[]}};var hT=64,pT=.1,mT=.95,gT=.005,xT=.5,_T=1/30,ST=.1,ud=.05,yT=.25,vT=.5,MT=10,cd=class{latencyS;poses=[];requiredDelaysS=[];delayRamp={startTimeS:0,startDelayS:0,targetDelayS:0};get latest(){return this.poses.at(-1)}addPose(e,t){let n=this.latest,i=n?e.timeS-n.timeS:1/0;if(i<=0)return!1;let s=Math.max(t-e.timeS,0);this.latencyS=qt(this.latencyS??s,s,pT);let r=i<xT?i:_T;return this.updateTargetDelay(s+r,t),n&&bT(n,e)&&(this.poses=[]),f_(this.poses,e),!0}getPlayoutDelayS(e){let{startTimeS:t,startDelayS:n,targetDelayS:i}=this.delayRamp,s=ST*Math.max(e-t,0);return Ct(i,n-s,n+s)}samplePose(e){let{latest:t}=this;if(!t)return;let n=e-t.timeS;if(n<=0)return this.interpolateHistory(e);let i=(n-ud)/yT,s=Math.min(n,ud*(1-i));if(s<=0)return t;let r=this.interpolateHistory(t.timeS-ud),o=wp(r,t,1+s/ud);return{...r_(o),timeS:e,confidence:t.confidence}}updateTargetDelay(e,t){f_(this.requiredDelaysS,e);let n=new Float64Array(this.requiredDelaysS).sort(),i=Math.floor(mT*n.length),s=n[i]+gT,r=this.latest?this.getPlayoutDelayS(t):s;this.delayRamp={startTimeS:t,startDelayS:r,targetDelayS:s}}interpolateHistory(e){let t=this.poses.findLastIndex(s=>s.timeS<e);if(t<0)return this.poses[0];let n=this.poses[t],i=this.poses[t+1];return wp(n,i,(e-n.timeS)/(i.timeS-n.timeS))}};function f_(a,e){a.push(e),a.length>hT&&a.shift()}function bT(a,e){let t=vT+MT*(e.timeS-a.timeS);return gi(e.pelvis,a.pelvis)>t}var dd=class{member;poses=new cd;expressions=new ld;avatar;speaking=!1;constructor(e){this.member=e}get identity(){return this.member.identity}get name(){return this.member.name}get role(){return this.member.role}get place(){return this.member.place}get muted(){return this.member.muted}get recording(){return this.member.recording}get recordingAudio(){return this.member.recording_audio??!1}get playback(){return this.member.playback??!1}get metadata(){return this.member.metadata??""}get latencyS(){return this.poses.latencyS}poseAt(e,t=this.poses.getPlayoutDelayS(e)){return this.poses.samplePose(e-t)}expressionAt(e,t=this.poses.getPlayoutDelayS(e)){return this.expressions.sampleExpression(e-t)}};function h_(a){let e=a.length,t=0,n=0;for(;n<e;){let i=a.charCodeAt(n++);if((i&4294967168)===0){t++;continue}else if((i&4294965248)===0)t+=2;else{if(i>=55296&&i<=56319&&n<e){let s=a.charCodeAt(n);(s&64512)===56320&&(++n,i=((i&1023)<<10)+(s&1023)+65536)}(i&4294901760)===0?t+=3:t+=4}}return t}function LT(a,e,t){let n=a.length,i=t,s=0;for(;s<n;){let r=a.charCodeAt(s++);if((r&4294967168)===0){e[i++]=r;continue}else if((r&4294965248)===0)e[i++]=r>>6&31|192;else{if(r>=55296&&r<=56319&&s<n){let o=a.charCodeAt(s);(o&64512)===56320&&(++s,r=((r&1023)<<10)+(o&1023)+65536)}(r&4294901760)===0?(e[i++]=r>>12&15|224,e[i++]=r>>6&63|128):(e[i++]=r>>18&7|240,e[i++]=r>>12&63|128,e[i++]=r>>6&63|128)}e[i++]=r&63|128}}var AT=new TextEncoder,IT=50;function wT(a,e,t){AT.encodeInto(a,e.subarray(t))}function p_(a,e,t){a.length>IT?wT(a,e,t):LT(a,e,t)}var TT=4096;function Ep(a,e,t){let n=e,i=n+t,s=[],r="";for(;n<i;){let o=a[n++];if((o&128)===0)s.push(o);else if(o>=194&&o<=223){let l=n<i?a[n]:0;(l&192)===128?(n++,s.push((o&31)<<6|l&63)):s.push(65533)}else if(o>=224&&o<=239){let l=n<i?a[n]:0,u=o===224?160:128,c=o===237?159:191;if(l>=u&&l<=c){n++;let d=n<i?a[n]:0;(d&192)===128?(n++,s.push((o&15)<<12|(l&63)<<6|d&63)):s.push(65533)}else s.push(65533)}else if(o>=240&&o<=244){let l=n<i?a[n]:0,u=o===240?144:128,c=o===244?143:191;if(l>=u&&l<=c){n++;let d=n<i?a[n]:0;if((d&192)===128){n++;let f=n<i?a[n]:0;if((f&192)===128){n++;let h=((o&7)<<18|(l&63)<<12|(d&63)<<6|f&63)-65536;s.push(h>>>10&1023|55296,56320|h&1023)}else s.push(65533)}else s.push(65533)}else s.push(65533)}else s.push(65533);s.length>=TT&&(r+=String.fromCharCode(...s),s.length=0)}return s.length>0&&(r+=String.fromCharCode(...s)),r}var CT=new TextDecoder,ET=200;function RT(a,e,t){let n=a.subarray(e,e+t);return CT.decode(n)}function m_(a,e,t){return t>ET?RT(a,e,t):Ep(a,e,t)}var os=class{type;data;constructor(e,t){this.type=e,this.data=t}};var yn=class a extends Error{constructor(e){super(e);let t=Object.create(a.prototype);Object.setPrototypeOf(this,t),Object.defineProperty(this,"name",{configurable:!0,enumerable:!1,value:a.name})}};function g_(a,e,t){let n=t/4294967296,i=t;a.setUint32(e,n),a.setUint32(e+4,i)}function fd(a,e,t){let n=Math.floor(t/4294967296),i=t;a.setUint32(e,n),a.setUint32(e+4,i)}function hd(a,e){let t=a.getInt32(e),n=a.getUint32(e+4);return t*4294967296+n}function x_(a,e){let t=a.getUint32(e),n=a.getUint32(e+4);return t*4294967296+n}var PT=-1,DT=4294967296-1,FT=17179869184-1;function OT({sec:a,nsec:e}){if(a>=0&&e>=0&&a<=FT)if(e===0&&a<=DT){let t=new Uint8Array(4);return new DataView(t.buffer).setUint32(0,a),t}else{let t=a/4294967296,n=a&4294967295,i=new Uint8Array(8),s=new DataView(i.buffer);return s.setUint32(0,e<<2|t&3),s.setUint32(4,n),i}else{let t=new Uint8Array(12),n=new DataView(t.buffer);return n.setUint32(0,e),fd(n,4,a),t}}function NT(a){let e=a.getTime(),t=Math.floor(e/1e3),n=(e-t*1e3)*1e6,i=Math.floor(n/1e9);return{sec:t+i,nsec:n-i*1e9}}function UT(a){if(a instanceof Date){let e=NT(a);return OT(e)}else return null}function BT(a){let e=new DataView(a.buffer,a.byteOffset,a.byteLength);switch(a.byteLength){case 4:return{sec:e.getUint32(0),nsec:0};case 8:{let t=e.getUint32(0),n=e.getUint32(4),i=(t&3)*4294967296+n,s=t>>>2;return{sec:i,nsec:s}}case 12:{let t=hd(e,4),n=e.getUint32(0);return{sec:t,nsec:n}}default:throw new yn(`Unrecognized data size for timestamp (expected 4, 8, or 12): ${a.length}`)}}function kT(a){let e=BT(a);return new Date(e.sec*1e3+e.nsec/1e6)}var __={type:PT,encode:UT,decode:kT};var Ar=class a{static defaultCodec=new a;__brand;builtInEncoders=[];builtInDecoders=[];encoders=[];decoders=[];constructor(){this.register(__)}register({type:e,encode:t,decode:n}){if(e>=0)this.encoders[e]=t,this.decoders[e]=n;else{let i=-1-e;this.builtInEncoders[i]=t,this.builtInDecoders[i]=n}}tryToEncode(e,t){for(let n=0;n<this.builtInEncoders.length;n++){let i=this.builtInEncoders[n];if(i!=null){let s=i(e,t);if(s!=null){let r=-1-n;return new os(r,s)}}}for(let n=0;n<this.encoders.length;n++){let i=this.encoders[n];if(i!=null){let s=i(e,t);if(s!=null){let r=n;return new os(r,s)}}}return e instanceof os?e:null}decode(e,t,n){let i=t<0?this.builtInDecoders[-1-t]:this.decoders[t];return i?i(e,t,n):new os(t,e)}};function HT(a){return a instanceof ArrayBuffer||typeof SharedArrayBuffer<"u"&&a instanceof SharedArrayBuffer}function Zo(a){return a instanceof Uint8Array?a:ArrayBuffer.isView(a)?new Uint8Array(a.buffer,a.byteOffset,a.byteLength):HT(a)?new Uint8Array(a):Uint8Array.from(a)}var zT=100,GT=2048,Jo=class a{extensionCodec;context;useBigInt64;maxDepth;initialBufferSize;sortKeys;forceFloat32;ignoreUndefined;forceIntegerToFloat;pos;view;bytes;entered=!1;constructor(e){this.extensionCodec=e?.extensionCodec??Ar.defaultCodec,this.context=e?.context,this.useBigInt64=e?.useBigInt64??!1,this.maxDepth=e?.maxDepth??zT,this.initialBufferSize=e?.initialBufferSize??GT,this.sortKeys=e?.sortKeys??!1,this.forceFloat32=e?.forceFloat32??!1,this.ignoreUndefined=e?.ignoreUndefined??!1,this.forceIntegerToFloat=e?.forceIntegerToFloat??!1,this.pos=0,this.view=new DataView(new ArrayBuffer(this.initialBufferSize)),this.bytes=new Uint8Array(this.view.buffer)}clone(){return new a({extensionCodec:this.extensionCodec,context:this.context,useBigInt64:this.useBigInt64,maxDepth:this.maxDepth,initialBufferSize:this.initialBufferSize,sortKeys:this.sortKeys,forceFloat32:this.forceFloat32,ignoreUndefined:this.ignoreUndefined,forceIntegerToFloat:this.forceIntegerToFloat})}reinitializeState(){this.pos=0}encodeSharedRef(e){if(this.entered)return this.clone().encodeSharedRef(e);try{return this.entered=!0,this.reinitializeState(),this.doEncode(e,1),this.bytes.subarray(0,this.pos)}finally{this.entered=!1}}encode(e){if(this.entered)return this.clone().encode(e);try{return this.entered=!0,this.reinitializeState(),this.doEncode(e,1),this.bytes.slice(0,this.pos)}finally{this.entered=!1}}doEncode(e,t){if(t>this.maxDepth)throw new Error(`Too deep objects in depth ${t}`);e==null?this.encodeNil():typeof e=="boolean"?this.encodeBoolean(e):typeof e=="number"?this.forceIntegerToFloat?this.encodeNumberAsFloat(e):this.encodeNumber(e):typeof e=="string"?this.encodeString(e):this.useBigInt64&&typeof e=="bigint"?this.encodeBigInt64(e):this.encodeObject(e,t)}ensureBufferSizeToWrite(e){let t=this.pos+e;this.view.byteLength<t&&this.resizeBuffer(t*2)}resizeBuffer(e){let t=new ArrayBuffer(e),n=new Uint8Array(t),i=new DataView(t);n.set(this.bytes),this.view=i,this.bytes=n}encodeNil(){this.writeU8(192)}encodeBoolean(e){e===!1?this.writeU8(194):this.writeU8(195)}encodeNumber(e){!this.forceIntegerToFloat&&Number.isSafeInteger(e)?e>=0?e<128?this.writeU8(e):e<256?(this.writeU8(204),this.writeU8(e)):e<65536?(this.writeU8(205),this.writeU16(e)):e<4294967296?(this.writeU8(206),this.writeU32(e)):this.useBigInt64?this.encodeNumberAsFloat(e):(this.writeU8(207),this.writeU64(e)):e>=-32?this.writeU8(224|e+32):e>=-128?(this.writeU8(208),this.writeI8(e)):e>=-32768?(this.writeU8(209),this.writeI16(e)):e>=-2147483648?(this.writeU8(210),this.writeI32(e)):this.useBigInt64?this.encodeNumberAsFloat(e):(this.writeU8(211),this.writeI64(e)):this.encodeNumberAsFloat(e)}encodeNumberAsFloat(e){this.forceFloat32?(this.writeU8(202),this.writeF32(e)):(this.writeU8(203),this.writeF64(e))}encodeBigInt64(e){e>=BigInt(0)?(this.writeU8(207),this.writeBigUint64(e)):(this.writeU8(211),this.writeBigInt64(e))}writeStringHeader(e){if(e<32)this.writeU8(160+e);else if(e<256)this.writeU8(217),this.writeU8(e);else if(e<65536)this.writeU8(218),this.writeU16(e);else if(e<4294967296)this.writeU8(219),this.writeU32(e);else throw new Error(`Too long string: ${e} bytes in UTF-8`)}encodeString(e){let n=h_(e);this.ensureBufferSizeToWrite(5+n),this.writeStringHeader(n),p_(e,this.bytes,this.pos),this.pos+=n}encodeObject(e,t){let n=this.extensionCodec.tryToEncode(e,this.context);if(n!=null)this.encodeExtension(n);else if(Array.isArray(e))this.encodeArray(e,t);else if(ArrayBuffer.isView(e))this.encodeBinary(e);else if(typeof e=="object")this.encodeMap(e,t);else throw new Error(`Unrecognized object: ${Object.prototype.toString.apply(e)}`)}encodeBinary(e){let t=e.byteLength;if(t<256)this.writeU8(196),this.writeU8(t);else if(t<65536)this.writeU8(197),this.writeU16(t);else if(t<4294967296)this.writeU8(198),this.writeU32(t);else throw new Error(`Too large binary: ${t}`);let n=Zo(e);this.writeU8a(n)}encodeArray(e,t){let n=e.length;if(n<16)this.writeU8(144+n);else if(n<65536)this.writeU8(220),this.writeU16(n);else if(n<4294967296)this.writeU8(221),this.writeU32(n);else throw new Error(`Too large array: ${n}`);for(let i of e)this.doEncode(i,t+1)}countWithoutUndefined(e,t){let n=0;for(let i of t)e[i]!==void 0&&n++;return n}encodeMap(e,t){let n=Object.keys(e);this.sortKeys&&n.sort();let i=this.ignoreUndefined?this.countWithoutUndefined(e,n):n.length;if(i<16)this.writeU8(128+i);else if(i<65536)this.writeU8(222),this.writeU16(i);else if(i<4294967296)this.writeU8(223),this.writeU32(i);else throw new Error(`Too large map object: ${i}`);for(let s of n){let r=e[s];this.ignoreUndefined&&r===void 0||(this.encodeString(s),this.doEncode(r,t+1))}}encodeExtension(e){if(typeof e.data=="function"){let n=e.data(this.pos+6),i=n.length;if(i>=4294967296)throw new Error(`Too large extension object: ${i}`);this.writeU8(201),this.writeU32(i),this.writeI8(e.type),this.writeU8a(n);return}let t=e.data.length;if(t===1)this.writeU8(212);else if(t===2)this.writeU8(213);else if(t===4)this.writeU8(214);else if(t===8)this.writeU8(215);else if(t===16)this.writeU8(216);else if(t<256)this.writeU8(199),this.writeU8(t);else if(t<65536)this.writeU8(200),this.writeU16(t);else if(t<4294967296)this.writeU8(201),this.writeU32(t);else throw new Error(`Too large extension object: ${t}`);this.writeI8(e.type),this.writeU8a(e.data)}writeU8(e){this.ensureBufferSizeToWrite(1),this.view.setUint8(this.pos,e),this.pos++}writeU8a(e){let t=e.length;this.ensureBufferSizeToWrite(t),this.bytes.set(e,this.pos),this.pos+=t}writeI8(e){this.ensureBufferSizeToWrite(1),this.view.setInt8(this.pos,e),this.pos++}writeU16(e){this.ensureBufferSizeToWrite(2),this.view.setUint16(this.pos,e),this.pos+=2}writeI16(e){this.ensureBufferSizeToWrite(2),this.view.setInt16(this.pos,e),this.pos+=2}writeU32(e){this.ensureBufferSizeToWrite(4),this.view.setUint32(this.pos,e),this.pos+=4}writeI32(e){this.ensureBufferSizeToWrite(4),this.view.setInt32(this.pos,e),this.pos+=4}writeF32(e){this.ensureBufferSizeToWrite(4),this.view.setFloat32(this.pos,e),this.pos+=4}writeF64(e){this.ensureBufferSizeToWrite(8),this.view.setFloat64(this.pos,e),this.pos+=8}writeU64(e){this.ensureBufferSizeToWrite(8),g_(this.view,this.pos,e),this.pos+=8}writeI64(e){this.ensureBufferSizeToWrite(8),fd(this.view,this.pos,e),this.pos+=8}writeBigUint64(e){this.ensureBufferSizeToWrite(8),this.view.setBigUint64(this.pos,e),this.pos+=8}writeBigInt64(e){this.ensureBufferSizeToWrite(8),this.view.setBigInt64(this.pos,e),this.pos+=8}};function pd(a){return`${a<0?"-":""}0x${Math.abs(a).toString(16).padStart(2,"0")}`}var VT=16,WT=16,md=class{hit=0;miss=0;caches;maxKeyLength;maxLengthPerKey;constructor(e=VT,t=WT){this.maxKeyLength=e,this.maxLengthPerKey=t,this.caches=[];for(let n=0;n<this.maxKeyLength;n++)this.caches.push([])}canBeCached(e){return e>0&&e<=this.maxKeyLength}find(e,t,n){let i=this.caches[n-1];e:for(let s of i){let r=s.bytes;for(let o=0;o<n;o++)if(r[o]!==e[t+o])continue e;return s.str}return null}store(e,t){let n=this.caches[e.length-1],i={bytes:e,str:t};n.length>=this.maxLengthPerKey?n[Math.random()*n.length|0]=i:n.push(i)}decode(e,t,n){let i=this.find(e,t,n);if(i!=null)return this.hit++,i;this.miss++;let s=Ep(e,t,n),r=Uint8Array.prototype.slice.call(e,t,t+n);return this.store(r,s),s}};var Rp="array",Qo="map_key",v_="map_value",M_=a=>{if(a==="__proto__"||a==="constructor"||a==="prototype")throw new yn(`The key ${a} is not allowed`)},qT=a=>{if(M_(a),typeof a=="string"||typeof a=="number")return a;throw new yn("The type of key must be string or number but "+typeof a)},Pp=class{stack=[];stackHeadPosition=-1;get length(){return this.stackHeadPosition+1}top(){return this.stack[this.stackHeadPosition]}pushArrayState(e){let t=this.getUninitializedStateFromPool();t.type=Rp,t.position=0,t.size=e,t.array=[]}pushMapState(e){let t=this.getUninitializedStateFromPool();t.type=Qo,t.readCount=0,t.size=e,t.map={}}getUninitializedStateFromPool(){if(this.stackHeadPosition++,this.stackHeadPosition===this.stack.length){let e={type:void 0,size:0,array:void 0,position:0,readCount:0,map:void 0,key:null};this.stack.push(e)}return this.stack[this.stackHeadPosition]}release(e){if(this.stack[this.stackHeadPosition]!==e)throw new Error("Invalid stack state. Released state is not on top of the stack.");if(e.type===Rp){let n=e;n.size=0,n.array=void 0,n.position=0,n.type=void 0}if(e.type===Qo||e.type===v_){let n=e;n.size=0,n.map=void 0,n.readCount=0,n.type=void 0}this.stackHeadPosition--}reset(){this.stack.length=0,this.stackHeadPosition=-1}},jo=-1,gd=new DataView(new ArrayBuffer(0)),S_=new Uint8Array(gd.buffer);try{gd.getInt8(0)}catch(a){if(!(a instanceof RangeError))throw new Error("This module is not supported in the current JavaScript engine because DataView does not throw RangeError on out-of-bounds access")}var y_=new RangeError("Insufficient data"),XT=new md,xd=class a{extensionCodec;context;useBigInt64;rawStrings;maxStrLength;maxBinLength;maxArrayLength;maxMapLength;maxExtLength;keyDecoder;mapKeyConverter;totalPos=0;pos=0;view=gd;bytes=S_;headByte=jo;stack=new Pp;entered=!1;constructor(e){this.extensionCodec=e?.extensionCodec??Ar.defaultCodec,this.context=e?.context,this.useBigInt64=e?.useBigInt64??!1,this.rawStrings=e?.rawStrings??!1,this.maxStrLength=e?.maxStrLength??4294967295,this.maxBinLength=e?.maxBinLength??4294967295,this.maxArrayLength=e?.maxArrayLength??4294967295,this.maxMapLength=e?.maxMapLength??4294967295,this.maxExtLength=e?.maxExtLength??4294967295,this.keyDecoder=e?.keyDecoder!==void 0?e.keyDecoder:XT,this.mapKeyConverter=e?.mapKeyConverter}clone(){return new a({extensionCodec:this.extensionCodec,context:this.context,useBigInt64:this.useBigInt64,rawStrings:this.rawStrings,maxStrLength:this.maxStrLength,maxBinLength:this.maxBinLength,maxArrayLength:this.maxArrayLength,maxMapLength:this.maxMapLength,maxExtLength:this.maxExtLength,keyDecoder:this.keyDecoder})}releaseState(){this.view=gd,this.bytes=S_,this.pos=0,this.totalPos=0,this.headByte=jo,this.stack.reset(),this.entered=!1}setBuffer(e){let t=Zo(e);this.bytes=t,this.view=new DataView(t.buffer,t.byteOffset,t.byteLength),this.pos=0}appendBuffer(e){if(this.headByte===jo&&!this.hasRemaining(1))this.setBuffer(e);else{let t=this.bytes.subarray(this.pos),n=Zo(e),i=new Uint8Array(t.length+n.length);i.set(t),i.set(n,t.length),this.setBuffer(i)}}hasRemaining(e){return this.view.byteLength-this.pos>=e}createExtraByteError(e){let{view:t,pos:n}=this;return new RangeError(`Extra ${t.byteLength-n} of ${t.byteLength} byte(s) found at buffer[${e}]`)}decode(e){if(this.entered)return this.clone().decode(e);try{this.entered=!0,this.setBuffer(e);let t=this.doDecodeSync();if(this.hasRemaining(1))throw this.createExtraByteError(this.pos);return t}finally{this.releaseState()}}*decodeMulti(e){if(this.entered){yield*this.clone().decodeMulti(e);return}try{for(this.entered=!0,this.setBuffer(e);this.hasRemaining(1);)yield this.doDecodeSync()}finally{this.releaseState()}}async decodeAsync(e){if(this.entered)return this.clone().decodeAsync(e);try{this.entered=!0;let t=!1,n;for await(let o of e){if(t)throw this.createExtraByteError(this.totalPos);this.appendBuffer(o);try{n=this.doDecodeSync(),t=!0}catch(l){if(!(l instanceof RangeError))throw l}this.totalPos+=this.pos}if(t){if(this.hasRemaining(1))throw this.createExtraByteError(this.totalPos);return n}let{headByte:i,pos:s,totalPos:r}=this;throw new RangeError(`Insufficient data in parsing ${pd(i)} at ${r} (${s} in the current buffer)`)}finally{this.releaseState()}}decodeArrayStream(e){return this.decodeMultiAsync(e,!0)}decodeStream(e){return this.decodeMultiAsync(e,!1)}async*decodeMultiAsync(e,t){if(this.entered){yield*this.clone().decodeMultiAsync(e,t);return}try{this.entered=!0;let n;for await(let i of e){this.appendBuffer(i);try{for(t&&n===void 0&&(n=this.readArraySize(),this.complete());n!==0&&this.hasRemaining(1);){let s=this.doDecodeSync();n!==void 0&&n--,yield s}}catch(s){if(!(s instanceof RangeError))throw s}if(this.totalPos+=this.pos,n===0&&this.hasRemaining(1))throw this.createExtraByteError(this.totalPos)}if(t&&n!==0)throw new RangeError(`Insufficient data in array stream at ${this.totalPos}`)}finally{this.releaseState()}}doDecodeSync(){e:for(;;){let e=this.readHeadByte(),t;if(e>=224)t=e-256;else if(e<192)if(e<128)t=e;else if(e<144){let i=e-128;if(i!==0){this.pushMapState(i),this.complete();continue e}else t={}}else if(e<160){let i=e-144;if(i!==0){this.pushArrayState(i),this.complete();continue e}else t=[]}else{let i=e-160;t=this.decodeString(i,0)}else if(e===192)t=null;else if(e===194)t=!1;else if(e===195)t=!0;else if(e===202)t=this.readF32();else if(e===203)t=this.readF64();else if(e===204)t=this.readU8();else if(e===205)t=this.readU16();else if(e===206)t=this.readU32();else if(e===207)this.useBigInt64?t=this.readU64AsBigInt():t=this.readU64();else if(e===208)t=this.readI8();else if(e===209)t=this.readI16();else if(e===210)t=this.readI32();else if(e===211)this.useBigInt64?t=this.readI64AsBigInt():t=this.readI64();else if(e===217){let i=this.lookU8();t=this.decodeString(i,1)}else if(e===218){let i=this.lookU16();t=this.decodeString(i,2)}else if(e===219){let i=this.lookU32();t=this.decodeString(i,4)}else if(e===220){let i=this.readU16();if(i!==0){this.pushArrayState(i),this.complete();continue e}else t=[]}else if(e===221){let i=this.readU32();if(i!==0){this.pushArrayState(i),this.complete();continue e}else t=[]}else if(e===222){let i=this.readU16();if(i!==0){this.pushMapState(i),this.complete();continue e}else t={}}else if(e===223){let i=this.readU32();if(i!==0){this.pushMapState(i),this.complete();continue e}else t={}}else if(e===196){let i=this.lookU8();t=this.decodeBinary(i,1)}else if(e===197){let i=this.lookU16();t=this.decodeBinary(i,2)}else if(e===198){let i=this.lookU32();t=this.decodeBinary(i,4)}else if(e===212)t=this.decodeExtension(1,0);else if(e===213)t=this.decodeExtension(2,0);else if(e===214)t=this.decodeExtension(4,0);else if(e===215)t=this.decodeExtension(8,0);else if(e===216)t=this.decodeExtension(16,0);else if(e===199){let i=this.lookU8();t=this.decodeExtension(i,1)}else if(e===200){let i=this.lookU16();t=this.decodeExtension(i,2)}else if(e===201){let i=this.lookU32();t=this.decodeExtension(i,4)}else throw new yn(`Unrecognized type byte: ${pd(e)}`);this.complete();let n=this.stack;for(;n.length>0;){let i=n.top();if(i.type===Rp)if(i.array[i.position]=t,i.position++,i.position===i.size)t=i.array,n.release(i);else continue e;else if(i.type===Qo){this.mapKeyConverter!=null&&(M_(t),t=this.mapKeyConverter(t)),i.key=qT(t),i.type=v_;continue e}else if(i.map[i.key]=t,i.readCount++,i.readCount===i.size)t=i.map,n.release(i);else{i.key=null,i.type=Qo;continue e}}return t}}readHeadByte(){return this.headByte===jo&&(this.headByte=this.readU8()),this.headByte}complete(){this.headByte=jo}readArraySize(){let e=this.readHeadByte();switch(e){case 220:return this.readU16();case 221:return this.readU32();default:{if(e>=144&&e<160)return e-144;throw new yn(`Unrecognized array type byte: ${pd(e)}`)}}}pushMapState(e){if(e>this.maxMapLength)throw new yn(`Max length exceeded: map length (${e}) > maxMapLengthLength (${this.maxMapLength})`);this.stack.pushMapState(e)}pushArrayState(e){if(e>this.maxArrayLength)throw new yn(`Max length exceeded: array length (${e}) > maxArrayLength (${this.maxArrayLength})`);this.stack.pushArrayState(e)}decodeString(e,t){return!this.rawStrings||this.stateIsMapKey()?this.decodeUtf8String(e,t):this.decodeBinary(e,t)}decodeUtf8String(e,t){if(e>this.maxStrLength)throw new yn(`Max length exceeded: UTF-8 byte length (${e}) > maxStrLength (${this.maxStrLength})`);if(this.bytes.byteLength<this.pos+t+e)throw y_;let n=this.pos+t,i;return this.stateIsMapKey()&&this.keyDecoder?.canBeCached(e)?i=this.keyDecoder.decode(this.bytes,n,e):i=m_(this.bytes,n,e),this.pos+=t+e,i}stateIsMapKey(){return this.stack.length>0?this.stack.top().type===Qo:!1}decodeBinary(e,t){if(e>this.maxBinLength)throw new yn(`Max length exceeded: bin length (${e}) > maxBinLength (${this.maxBinLength})`);if(!this.hasRemaining(e+t))throw y_;let n=this.pos+t,i=this.bytes.subarray(n,n+e);return this.pos+=t+e,i}decodeExtension(e,t){if(e>this.maxExtLength)throw new yn(`Max length exceeded: ext length (${e}) > maxExtLength (${this.maxExtLength})`);let n=this.view.getInt8(this.pos+t),i=this.decodeBinary(e,t+1);return this.extensionCodec.decode(i,n,this.context)}lookU8(){return this.view.getUint8(this.pos)}lookU16(){return this.view.getUint16(this.pos)}lookU32(){return this.view.getUint32(this.pos)}readU8(){let e=this.view.getUint8(this.pos);return this.pos++,e}readI8(){let e=this.view.getInt8(this.pos);return this.pos++,e}readU16(){let e=this.view.getUint16(this.pos);return this.pos+=2,e}readI16(){let e=this.view.getInt16(this.pos);return this.pos+=2,e}readU32(){let e=this.view.getUint32(this.pos);return this.pos+=4,e}readI32(){let e=this.view.getInt32(this.pos);return this.pos+=4,e}readU64(){let e=x_(this.view,this.pos);return this.pos+=8,e}readI64(){let e=hd(this.view,this.pos);return this.pos+=8,e}readU64AsBigInt(){let e=this.view.getBigUint64(this.pos);return this.pos+=8,e}readI64AsBigInt(){let e=this.view.getBigInt64(this.pos);return this.pos+=8,e}readF32(){let e=this.view.getFloat32(this.pos);return this.pos+=4,e}readF64(){let e=this.view.getFloat64(this.pos);return this.pos+=8,e}};function Dp(a,e){return new xd(e).decode(a)}var L_=4,b_=1024,YT=new Jo({forceIntegerToFloat:!0,ignoreUndefined:!0});function A_(a){return Dp(a)}function I_(a,e,t={}){return _d({type:"ping",sent_s:a,offset_s:e??null,...t})}function w_(a){return _d({type:"mute",muted:a})}function T_(a,e){let t=typeof a=="string"?new TextEncoder().encode(a):a;if(t.length>b_){let n=`an app message is ${t.length} bytes; the limit is ${b_}`;throw new Ue("over_limit",n)}return _d({type:"app",data:a,to:e??null})}function C_(a){return _d({time_s:a.timeS,head:Fp(a.head),left_wrist:Fp(a.leftWrist),right_wrist:Fp(a.rightWrist)})}function _d(a){return YT.encode(a).slice()}function Fp(a){return a&&[...a.position,...a.orientationXyzw??[]]}var KT=a=>a/2**32|0,ZT=a=>a>>>0;function E_(a,e,t,n){let i=KT(t),s=ZT(t);a.setUint32(e,n?s:i,n),a.setUint32(e+4,n?i:s,n)}function R_(a){return a instanceof Uint8Array||ArrayBuffer.isView(a)&&a.constructor.name==="Uint8Array"&&"BYTES_PER_ELEMENT"in a&&a.BYTES_PER_ELEMENT===1}var Sd=a=>a?`"${a}" `:"";function el(a,e=""){if(typeof a!="number")throw new TypeError(Sd(e)+"expected number, got "+typeof a);if(!Number.isSafeInteger(a)||a<0)throw new RangeError(Sd(e)+"expected integer >= 0, got "+a);return a}function P_(a,e=""){if(typeof a!="boolean")throw new TypeError(Sd(e)+"expected boolean, got type="+typeof a);return a}function yd(a,e,t=""){if(R_(a)&&(e===void 0||a.length===e))return a;e!==void 0&&el(e,"length");let n=R_(a),i=e!==void 0?` of length ${e}`:"",s=n?`length=${a.length}`:`type=${typeof a}`,r=Sd(t)+"expected Uint8Array"+i+", got "+s;throw n?new RangeError(r):new TypeError(r)}function Op(a,e=!0){if(e!==!0&&e!==!1)throw new TypeError('"checkFinished" expected boolean, got type='+typeof e);if(a.destroyed)throw new Error("hash was destroyed");if(e&&a.finished)throw new Error("digest() was already called")}function D_(a,e){yd(a,void 0,"output");let t=e.outputLen;if(!(a.length>=t))throw new RangeError('"output" expected length >= '+t)}function Np(a){return new DataView(a.buffer,a.byteOffset,a.byteLength)}var JT=typeof Uint8Array.from([]).toHex=="function"&&typeof Uint8Array.fromHex=="function",$T=Array.from({length:256},(a,e)=>e.toString(16).padStart(2,"0"));function F_(a){if(yd(a),JT)return a.toHex();let e=[],t="";for(let n of a)e.push($T[n]),e.length===4096&&(t+=e.join(""),e.length=0);return t+e.join("")}function O_(a,e,t,n=!1){let i=Uint8Array.prototype,s=Object.getPrototypeOf,r=ArrayBuffer.isView,o=Object.prototype.hasOwnProperty,l=Object.getOwnPropertyDescriptor(s(i),Symbol.toStringTag).get;return Object.freeze(Object.assign((c,d)=>n&&d!==void 0||!r(c)||s(c)!==i||l.call(c)!=="Uint8Array"||o.call(c,"length")||o.call(c,"buffer")||o.call(c,"byteOffset")||o.call(c,"byteLength")||c.length>e?a(c,d):t(c,c.length),a))}function jT(a,e,t){let n=e(void 0);return a.outputLen=n.outputLen,a.blockLen=n.blockLen,a.canXOF=n.canXOF,a.create=i=>e(i),t&&Object.assign(a,t),Object.freeze(a)}function N_(a,e){return jT((n,i)=>{let s=a(i);try{return s.update(n).digest()}catch(r){throw s.destroy(),r}},a,e)}var U_=a=>({oid:Uint8Array.from([6,9,96,134,72,1,101,3,4,2,a])});var vd=class{blockLen;outputLen;canXOF=!1;padOffset;isLE;buffer;view;finished=!1;length=0;pos=0;destroyed=!1;constructor(e,t,n,i){el(e,"blockLen"),el(t,"outputLen"),el(n,"padOffset"),P_(i,"isLE"),this.blockLen=e,this.outputLen=t,this.padOffset=n,this.isLE=i,this.buffer=new Uint8Array(e),this.view=Np(this.buffer)}update(e){Op(this),yd(e);let{view:t,buffer:n,blockLen:i}=this,s=e.length,r=!1;for(let o=0;o<s;){let l=Math.min(i-this.pos,s-o);if(l===i){if(s-o<2*i&&e.byteLength-o>=i){n.set(s===i?e:e.subarray(o,o+i)),this.process(t,0),n.fill(0),o+=i,r=!0;continue}let u=Np(e);for(;i<=s-o;o+=i)this.process(u,o);r=!0;continue}n.set(o===0&&l===s?e:e.subarray(o,o+l),this.pos),this.pos+=l,o+=l,this.pos===i&&(this.process(t,0),this.pos=0,r=!0)}return this.length+=e.length,r&&this.roundClean(),this}digestInto(e){Op(this),D_(e,this),this.finished=!0;let{buffer:t,view:n,blockLen:i,isLE:s}=this,{pos:r}=this;t[r++]=128,t.fill(0,r),this.padOffset>i-r&&(this.process(n,0),t.fill(0)),E_(n,i-8,this.length*8,s),this.process(n,0),this.roundClean();let o=this.outputLen,l=o/4,u=this.get();if(o%4||l>u.length)throw new Error("invalid outputLen");for(let c=0,d=0;c<l;c++,d+=4){let f=u[c];s?(e[d]=f,e[d+1]=f>>>8,e[d+2]=f>>>16,e[d+3]=f>>>24):(e[d]=f>>>24,e[d+1]=f>>>16,e[d+2]=f>>>8,e[d+3]=f)}}digest(){let{buffer:e,outputLen:t}=this;this.digestInto(e);let n=e.slice(0,t);return this.destroy(),n}_cloneIntoMeta(e){let{buffer:t,length:n,finished:i,destroyed:s,pos:r}=this;return e.destroyed=s,e.finished=i,e.length=n,e.pos=r,r&&e.buffer.set(t),e}clone(){return this._cloneInto()}};function Up(a,e,t){let n=0;for(let i=2,s=0;s<a.length;i++){let r=2;for(;i%r;)r++;if(r===i){let o=e(i)%1*4294967296|0;a[s++]=o,n=(n<<5)-n+o|0}}if(n!==t)throw new Error("invalid SHA2 constants");return a}var Bp=Up(new Uint32Array(8),Math.sqrt,-1516613119);var B_=Up(new Int32Array(64),Math.cbrt,-366505483),Md=new Int32Array(new ArrayBuffer(64)),kp=!1;function QT(a,e,t){a[e]=t>>>24,a[e+1]=t>>>16,a[e+2]=t>>>8,a[e+3]=t}var eC=new Int32Array(8);function k_(a,e){let t=a[0],n=a[1],i=a[2],s=a[3],r=a[4],o=a[5],l=a[6],u=a[7],c=0,d=0;for(let f=0;f<64;f+=2){let h=f&15,m=e[h];if(f>=16){let p=e[h+1&15],S=e[h+14&15];m=(m+((p>>>7|p<<25)^(p>>>18|p<<14)^p>>>3)|0)+(e[h+9&15]+((S>>>17|S<<15)^(S>>>19|S<<13)^S>>>10)|0)|0,e[h]=m}c=((u+B_[f]|0)+m|0)+(l^r&(o^l))|0,c=c+((r>>>6|r<<26)^(r>>>11|r<<21)^(r>>>25|r<<7))|0,d=((t>>>2|t<<30)^(t>>>13|t<<19)^(t>>>22|t<<10))+(t&n^i&(t^n))|0,u=l,l=o,o=r,r=s+c|0,s=i,i=n,n=t,t=c+d|0;let _=f+1&15,g=e[_];if(f>=16){let p=e[_+1&15],S=e[_+14&15];g=(g+((p>>>7|p<<25)^(p>>>18|p<<14)^p>>>3)|0)+(e[_+9&15]+((S>>>17|S<<15)^(S>>>19|S<<13)^S>>>10)|0)|0,e[_]=g}c=((u+B_[f+1]|0)+g|0)+(l^r&(o^l))|0,c=c+((r>>>6|r<<26)^(r>>>11|r<<21)^(r>>>25|r<<7))|0,d=((t>>>2|t<<30)^(t>>>13|t<<19)^(t>>>22|t<<10))+(t&n^i&(t^n))|0,u=l,l=o,o=r,r=s+c|0,s=i,i=n,n=t,t=c+d|0}a[0]=t+a[0]|0,a[1]=n+a[1]|0,a[2]=i+a[2]|0,a[3]=s+a[3]|0,a[4]=r+a[4]|0,a[5]=o+a[5]|0,a[6]=l+a[6]|0,a[7]=u+a[7]|0}function tC(a,e,t,n,i,s){s.set(t);for(let o=0;;o+=64){let l=Math.min(64,Math.max(0,e-o)),u=0;for(;u+4<=l;u+=4){let h=o+u;i[u>>>2]=a[h]<<24|a[h+1]<<16|a[h+2]<<8|a[h+3]}for(let h=u>>>2;h<16;h++)i[h]=0;let c=0,d=24;for(;u<l;u++,d-=8)c|=a[o+u]<<d;e>=o&&l<64&&(i[u>>>2]=c|128<<d);let f=e-o<56;if(f&&(i[15]=e*8),k_(s,i),f)break}let r=new Uint8Array(n);for(let o=0;o<n;o+=4)QT(r,o,s[o>>>2]);return r}function nC(a,e,t,n){let i=!kp,s=i?Md:new Int32Array(16),r=i?eC:new Int32Array(8);i&&(kp=!0);try{return tC(a,e,t,n,s,r)}finally{for(let o=0;o<16;o++)s[o]=0;for(let o=0;o<8;o++)r[o]=0;i&&(kp=!1)}}function aC(a,e){let t=a.outputLen;return O_(a,119,(n,i)=>nC(n,i,e,t))}var Hp=class extends vd{S;constructor(e,t){super(64,e,8,!1);let n=new Int32Array(8);n.set(t),this.S=n}get(){return this.S}_cloneInto(e){return(e||=new this.constructor).S.set(this.S),this._cloneIntoMeta(e)}process(e,t){for(let n=0;n<16;n++,t+=4)Md[n]=e.getInt32(t,!1);k_(this.S,Md)}roundClean(){for(let e=0;e<16;e++)Md[e]=0}destroy(){this.destroyed=!0,this.buffer.fill(0);for(let e=0;e<8;e++)this.S[e]=0}},zp=class extends Hp{constructor(){super(32,Bp)}};var H_=aC(N_(()=>new zp,U_(1)),Bp);var iC=1,sC=15,bd=class{options;downloads=new Map;constructor(e){this.options=e}async updateAvatar(e){let t=e.member.avatar_hash;if(t===this.downloads.get(e)?.hash)return;if(this.cancelDownload(e),!t)return this.removeAvatar(e);if(t===e.avatar?.hash)return;let n=new AbortController;this.downloads.set(e,{hash:t,controller:n}),await this.downloadWithRetries(e,n.signal)}cancelDownload(e){this.downloads.get(e)?.controller.abort(),this.downloads.delete(e)}cancelAllDownloads(){for(let e of this.downloads.keys())this.cancelDownload(e)}async downloadWithRetries(e,t){let{httpClient:n,emit:i,initialRetryDelayS:s=iC}=this.options,r=!1;for(let o=s;!t.aborted;o=Math.min(2*o,sC)){let l=n.tokenProvider.nextAssignment;try{let u=await this.downloadAvatar(e.member,t);return t.aborted?void 0:(e.avatar=u,i("avatar",e))}catch(u){if(t.aborted)return;this.removeAvatar(e),!r&&!rC(u)&&(r=!0,i("error",u))}await oC(o,l,t)}}async downloadAvatar(e,t){return{glb:await Gp(this.options.httpClient,e.avatar_hash,t),hash:e.avatar_hash,quality:e.avatar_quality,shape:e.avatar_shape}}removeAvatar(e){e.avatar&&(e.avatar=void 0,this.options.emit("avatarRemoved",e))}};async function Gp(a,e,t){let n=await a.sendRequest("GET",`avatars/${e}.glb`,void 0,{signal:t}),i=F_(H_(new Uint8Array(n)));if(i===e)return n;throw new Ue("bad_input",`a downloaded avatar has the SHA-256 ${i}; expected ${e}`)}function rC(a){return xi(a)||a.code==="not_found"}async function oC(a,e,t){if(t.aborted)return;let{promise:n,resolve:i}=Promise.withResolvers(),s=zn(a,()=>i(void 0));t.addEventListener("abort",i),await Promise.race([n,e]),t.removeEventListener("abort",i),s()}function Si(a,e,t){let n=Array.from(a??[]);if(n.length===e&&n.every(Number.isFinite))return n;throw new Ue("bad_input",`${t} must be ${e} finite numbers; got [${n}]`)}var lC={browDownLeft:[0],browDownRight:[1],browInnerUp:[22,23],browOuterUpLeft:[57],browOuterUpRight:[58],cheekPuff:[2,3],cheekSquintLeft:[4],cheekSquintRight:[5],eyeBlinkLeft:[12],eyeBlinkRight:[13],eyeLookDownLeft:[14],eyeLookDownRight:[15],eyeLookInLeft:[18],eyeLookInRight:[17],eyeLookOutLeft:[16],eyeLookOutRight:[19],eyeLookUpLeft:[20],eyeLookUpRight:[21],eyeSquintLeft:[28],eyeSquintRight:[29],eyeWideLeft:[59],eyeWideRight:[60],jawForward:[27],jawLeft:[25],jawOpen:[24],jawRight:[26],mouthClose:[50],mouthDimpleLeft:[10],mouthDimpleRight:[11],mouthFrownLeft:[30],mouthFrownRight:[31],mouthFunnel:[34,35,36,37],mouthLeft:[53],mouthLowerDownLeft:[51],mouthLowerDownRight:[52],mouthPressLeft:[38],mouthPressRight:[39],mouthPucker:[40,41],mouthRight:[54],mouthRollLower:[44,46],mouthRollUpper:[45,47],mouthShrugLower:[8],mouthShrugUpper:[9],mouthSmileLeft:[32],mouthSmileRight:[33],mouthStretchLeft:[42],mouthStretchRight:[43],mouthUpperUpLeft:[61],mouthUpperUpRight:[62],noseSneerLeft:[55],noseSneerRight:[56],tongueOut:[68]},ls=Object.keys(lC);var Vp=["left","right"],G_=5,tl=4,nl=3,Ir=2,us=nl*Ir,Xa=0,Ad=1,z_=2,uC=4,Ya=nl,Wp=.5,Id=[["ThumbMetacarpal","ThumbProximal","ThumbDistal"],...["Index","Middle","Ring","Little"].map(a=>[`${a}Proximal`,`${a}Intermediate`,`${a}Distal`])],cC={21:{wristIndex:0,digitIndices:[1,5,9,13,17]},25:{wristIndex:0,digitIndices:[1,6,11,16,21]},26:{wristIndex:1,digitIndices:[2,7,12,17,22]}},dC=.01,fC=[0,0,0,1],hC=Et(It("y",-40*is),It("x",60*is)),pC=[[30,24,10,-18,15,-3],[14,3,20,0,10,0],[18,0,25,0,12,0],[21,-3,28,0,14,0],[23,-7,30,0,15,0]],mC=[[44,25,25,-22,32,-30],[80,-3,95,0,55,0],[84,0,95,0,55,0],[86,3,95,0,55,0],[88,6,90,0,55,0]];function V_(a,e){let{digitPoints:t}=qp(a,e),[n,...i]=t.map(s=>s[Ya]);return{angles:t.flatMap(Xp),pinch:i.map(s=>Math.max(1-gi(s,n)/Wp,0))}}function wr(a,e){return Si([a,e],2,"trigger and grip"),{angles:pC.flatMap((n,i)=>{let s=Ct(i===Ad?a:e,0,1);return n.map((o,l)=>qt(o,mC[i][l],s)).map(o=>o*is)}),pinch:Array(tl).fill(0)}}function qp(a,e){let t=xC(a,e),n=t.map(([f])=>f),i=Ma(n[z_]),s=ia(n[z_],1/i),r=as(aa(n[Ad],n[uC]),s),o=[r,...t.flatMap(wd)].map(Ma);if(!(Math.min(...o)>dC*i))throw new Ue("bad_input",`joints of the ${e} hand coincide; omit a hand while it is not tracked`);let l=ia(r,1/Ma(r)),u=J0(s,l,as(s,l)),c=qa(u),d=f=>ia(ln(c,f),1/i);return{palmRotation:u,digitPoints:t.map(f=>f.map(d))}}function wd(a){return a.slice(1).map((e,t)=>aa(e,a[t]))}function Td(a,e){let t=[],n=W_(e);for(let i=0;i<us;i+=Ir)n=q_(n,a[i],a[i+1]),t.push(n);return t}function Xp(a,e){let t=wd(a),n=[],i=W_(e);for(let s of t){let[r,o,l]=ln(qa(i),s),u=Math.atan2(-o,r),c=Math.atan2(l,Math.hypot(r,o));n.push(u,c),i=q_(i,u,c)}return e===Xa?n:gC(n,t)}function gC(a,e){let[t,n,i,s,r,o]=a,[,l,u]=e.map(Ma),c=Math.max(l+u*Math.cos(r),l/2),d=u*Math.sin(o)/c;return[t,n,i,s+d,r,0]}function W_(a){return a===Xa?hC:fC}function q_(a,e,t){let n=Et(a,It("z",-e));return Et(n,It("y",-t))}function xC(a,e){if(!Vp.includes(e))throw new Ue("bad_input",`side is "${e}"; it must be "left" or "right"`);let t=cC[a.length];if(!t)throw new Ue("bad_input",`the ${e} hand has ${a.length} joints; expected 21, 25 or 26`);let n=a.map(s=>{let[r,o,l]=Si(s,3,"a hand joint");return[e==="right"?-r:r,o,l]}),i=n.map(s=>aa(s,n[t.wristIndex]));return t.digitIndices.map(s=>i.slice(s,s+Ya+1))}var al=8,_C=32;function yi(a){return{bits:a,low:0,high:2**a-1}}function Tr(a){let e=a.reduce((t,{bits:n})=>t+n,0);return Math.ceil(e/al)}function Cd(a,e){let t=0;return e.map(n=>{let i=Y_(t),s=a[i]<<24|a[i+1]<<16|a[i+2]<<8|a[i+3],r=_C-t%al-n.bits;return t+=n.bits,Rd(s>>>r&Yp(n),n)})}function Ed(a,e){let t=new Uint8Array(Tr(e)),n=0;for(let[i,s]of e.entries()){let r=Math.round(Cr(a[i],s));for(let o=s.bits-1;o>=0;o--){let l=r>>o&1;t[Y_(n)]|=l<<SC(n),n++}}return t}function Cr(a,e){return e.bits?Ct((a-e.low)/X_(e),0,Yp(e)):0}function Rd(a,e){return e.low+a*X_(e)}function Yp(a){return(1<<a.bits)-1}function X_(a){return a.bits?(a.high-a.low)/Yp(a):0}function Y_(a){return Math.floor(a/al)}function SC(a){return al-1-a%al}var Zp=1e4,K_=1e3,Jp=yi(16),il=yi(24),yC=yi(1),vC={bits:5,low:0,high:1},MC=yi(2),bC={bits:20,low:-(2**19)/K_,high:(2**19-1)/K_},LC={bits:10,low:-Math.SQRT1_2,high:Math.SQRT1_2},J_=[Jp,il,yC,vC,MC,...Array(3).fill(bC),...Array(3).fill(LC),...ad.slice(mn+1).flat()],Z_=2**il.bits/Zp,Kp=Tr(J_);function $_(a,e){if(a.length%Kp)throw new Ue("bad_input",`bundle has ${a.length} bytes; expected a multiple of ${Kp}`);let t=[];for(let n=0;n<a.length;n+=Kp)t.push(AC(a.subarray(n),e));return t}function AC(a,e){let[t,n,i,s,r,...o]=Cd(a,J_),[l,u,...c]=Z0(o),f=[...IC(r,u),...c.flatMap(Sr)],h=$p(n,e);return{memberId:t,fromVideo:i===1,pose:{timeS:h,pelvis:l,rotationsXyzw:f,confidence:s}}}function j_(a){return Math.round(a*Zp)&il.high}function $p(a,e){let t=a/Zp,n=Math.round((e-t)/Z_);return t+n*Z_}function IC(a,e){let t=Math.max(1-Math.hypot(...e)**2,0);return e.toSpliced(a,0,Math.sqrt(t))}var nS=1e-6,wC=.6,TC=.0024,CC=[.044,.028,.023],tm=[Jp,il,yi(8)],EC=Tr(tm),RC=[[7,-36,1],[7,-50,.9],[6,-48,2],[6,-54,1.5],[6,-50,2.5],[6,-60,1.5]],PC=[[7,-40,1.25],[6,-36,1.2],[6,-18.2,2.6],[5,-25.2,1.8],[5,-20,5],[0,0,0]],jp=uS(4),sl=[...[RC,...Array(tl).fill(PC)].flat().map(lS),yi(2),jp],Qp=G_*us,aS=ls.map(a=>uS(FC(a))),iS=Array(2).fill(lS([8,-51.2,.4])),rl=[sl,sl,aS,iS],DC=rl.map(Tr);function sS(a,e=0){let t=[],n=0;for(let[s,r]of em(a).entries())r&&(n|=1<<s,t.push(...Ed(r,rl[s])));let i=Ed([e,j_(a.timeS),n],tm);return Uint8Array.from([...i,...t])}function rS(a,e){let t=[],n=0,i=(s,r)=>{if(n+r>a.length)throw new Ue("bad_input",`an expression is truncated in a bundle of ${a.length} bytes`);let o=Cd(a.subarray(n),s);return n+=r,o};for(;n<a.length;){let[s,r,o]=i(tm,EC);if(o>>rl.length)throw new Ue("bad_input",`an expression has the flags ${o}; only the lowest four bits may be set`);let[l,u,c,d]=rl.map((h,m)=>o&1<<m?i(h,DC[m]):void 0),f={timeS:$p(r,e),leftHand:l&&tS(l),rightHand:u&&tS(u),face:c,gaze:d};t.push({memberId:s,expression:f})}return t}function oS(a,e){let t=em(a);return em(e).some((n,i)=>{let s=t[i];if(!n||!s)return n!==s;let r=rl[i],o=r.map((c,d)=>Math.round(Cr(s[d],c))),l=r.map((c,d)=>Cr(n[d],c)),u=Math.max(...l.map((c,d)=>Math.abs(c-o[d])));return u>1+nS?!0:r!==sl||u<=wC?!1:Id.some((c,d)=>gi(Q_(l,d),Q_(o,d))>TC)})}function Q_(a,e){let t=[0,0,0],n=0,i=0;for(let[s,r]of CC.entries()){let o=e*us+s*Ir;n+=Rd(a[o],sl[o]),i+=Rd(a[o+1],sl[o+1]),t=Wa(t,ia([Math.cos(n),Math.sin(n),i],r))}return t}function em({leftHand:a,rightHand:e,face:t,gaze:n}){return[a&&eS(a),e&&eS(e),t&&Si(t,aS.length,"face"),n&&Si(n,iS.length,"gaze")]}function eS(a){let e=Si(a.angles,Qp,"a hand's angles"),t=Si(a.pinch,tl,"a hand's pinch"),n=Math.max(...t),i=Math.floor(Cr(n,jp)+nS);return[...e,i?t.indexOf(n):0,i/Cr(1,jp)]}function tS(a){let[e,t]=a.slice(Qp);return{angles:a.slice(0,Qp),pinch:Array(tl).fill(0).with(e,t)}}function lS([a,e,t]){let n=e+t*(2**a-1);return{bits:a,low:e*is,high:n*is}}function uS(a){return{bits:a,low:0,high:1}}function FC(a){return a==="jawOpen"?8:a.startsWith("eyeLook")?4:5}var Pd=class{roundTripS=0;offsetS;exchanges=[];addExchange(e,t,n){let i=(e+n)/2;this.exchanges.push({roundTripS:n-e,offsetS:t-i}),this.exchanges.length>16&&this.exchanges.shift();let s=this.exchanges.reduce((r,o)=>o.roundTripS<r.roundTripS?o:r);this.roundTripS=s.roundTripS,this.offsetS=s.offsetS}};var Dd=class{idleDurationS=0;lastCheck;recordPacketCount(e,t){return e===this.lastCheck?.packetCount?this.idleDurationS+=Math.min(t-this.lastCheck.timeS,1):this.idleDurationS=0,this.lastCheck={packetCount:e,timeS:t},this.idleDurationS}};var fS=1,OC=5,NC=.05,UC=.25,BC=2*fS,kC=2,cS=0,nm={negotiated:!0,ordered:!1,maxRetransmits:0},HC={negotiated:!0,id:0},zC={...nm,id:1},GC={...nm,id:2},VC={...nm,id:3},Fd=class{clockSync=new Pd;audioTransceivers=[];state="connecting";options;peer=new RTCPeerConnection({iceServers:[],bundlePolicy:"max-bundle"});controlChannel=this.peer.createDataChannel("control",HC);trackingChannel=this.peer.createDataChannel("tracking",zC);poseChannel=this.peer.createDataChannel("poses",GC);expressionChannel=this.peer.createDataChannel("expression",VC);handshake=Promise.withResolvers();termination=Promise.withResolvers();pendingStats={};receivedMessageCount=0;hasReceivedWelcome=!1;constructor(e){this.options=e,this.poseChannel.binaryType="arraybuffer",this.poseChannel.onmessage=({data:t})=>this.handlePoseBundle(new Uint8Array(t)),this.expressionChannel.binaryType="arraybuffer",this.expressionChannel.onmessage=({data:t})=>this.handleExpressionBundle(new Uint8Array(t)),this.controlChannel.binaryType="arraybuffer",this.controlChannel.onmessage=({data:t})=>this.handleControlMessage(A_(new Uint8Array(t))),this.controlChannel.onopen=()=>this.startHeartbeat(),this.controlChannel.onclose=()=>this.detach("the connection to the server was lost"),e.voice&&this.addAudioTransceivers()}get ended(){return this.termination.promise}open(e,t){return this.ended.then(this.handshake.reject),this.negotiateSession(e,t).catch(n=>{n instanceof Ue?this.terminate(n):this.detach(`WebRTC negotiation failed: ${n}`)}),this.handshake.promise}sendControl(e){this.controlChannel.readyState==="open"&&this.controlChannel.send(e)}sendTracking(e){dS(this.trackingChannel,e)}sendExpression(e){dS(this.expressionChannel,e)}async setAudioTrack(e){await this.audioTransceivers[cS].sender.replaceTrack(e)}detach(e){this.terminate(new Ue("disconnected",e))}close(){this.detach("the connection was closed"),this.peer.close()}get hasEnded(){return this.state==="ended"}terminate(e){this.state="ended",this.termination.resolve(e)}addAudioTransceivers(){for(let e=0;e<L_;e++){let t=e===cS?"sendrecv":"recvonly";this.audioTransceivers.push(this.peer.addTransceiver("audio",{direction:t}))}}async negotiateSession(e,t){let n=await this.peer.createOffer(),i=await e.requestJson("POST","join",{...t,offer:n.sdp}),{relayOnly:s,connectTimeoutS:r}=this.options;if(s&&!i.ice_servers.length)throw new Ue("bad_input","relayOnly requires a server that has a TURN relay");this.peer.setConfiguration({...this.peer.getConfiguration(),iceServers:i.ice_servers,iceTransportPolicy:s?"relay":"all"}),await this.peer.setLocalDescription(n),await this.peer.setRemoteDescription({type:"answer",sdp:i.answer}),zn(r,()=>{this.state==="connecting"&&this.detach("the server's UDP media port cannot be reached")})}startHeartbeat(){this.runPingLoop(),this.runIdleCheckLoop().catch(e=>this.detach(`reading the WebRTC statistics failed: ${e}`))}async runPingLoop(){for(let e=0;!this.hasEnded;e++)this.sendControl(I_(st(),this.clockSync.offsetS,this.pendingStats)),this.pendingStats={},await ss(e<OC?NC:fS)}async runIdleCheckLoop(){let e=Math.max(this.options.idleTimeoutS,BC),t=new Dd;for(;!this.hasEnded;){let n=await this.countReceivedPackets();if(t.recordPacketCount(n,st())>=e)return this.detach(`no packet from the server for ${e} s`);await ss(UC)}}async countReceivedPackets(){let e=await this.peer.getStats(),t=this.receivedMessageCount;for(let n of e.values())n.type==="transport"&&(t+=n.packetsReceived??0);return t}handleControlMessage(e){this.hasEnded||(this.receivedMessageCount++,e.type==="pong"?this.handlePong(e.sent_s,e.server_s):e.type==="error"&&e.fatal?this.terminate(new Ue(e.code,e.message)):(e.type==="welcome"&&(this.hasReceivedWelcome=!0),this.options.onMessage(e)))}handlePong(e,t){let n=st();this.clockSync.addExchange(e,t,n),this.pendingStats.round_trip_s=n-e,this.hasReceivedWelcome&&(this.state="connected",this.handshake.resolve())}handlePoseBundle(e){this.receivedMessageCount++;let{offsetS:t}=this.clockSync;if(t===void 0||this.hasEnded)return;let n=st();for(let i of $_(e,n+t))i.pose.timeS-=t,(i.fromVideo||i.pose.confidence>0)&&(this.pendingStats.latency_s=n-i.pose.timeS),this.options.onPose(i,n)}handleExpressionBundle(e){let{offsetS:t}=this.clockSync;if(!(t===void 0||this.hasEnded))for(let n of rS(e,st()+t))n.expression.timeS-=t,this.options.onExpression(n)}};function dS(a,e){let t=a.bufferedAmount>kC*e.length;a.readyState==="open"&&!t&&a.send(e)}var Od=class{target=new EventTarget;on(e,t,n){let i=s=>t(...s.detail);return this.target.addEventListener(e,i,{signal:n}),this}emit(e,...t){this.target.dispatchEvent(new CustomEvent(e,{detail:t}))}};var WC=[.05,.15,.4],Nd=class{send;lastSent={timeS:0};latest=this.lastSent;latestSubmitTimeS=0;timerCancellations=[];constructor(e){this.send=e}submit(e){let t=oS(this.lastSent,e);this.latest=structuredClone(e),this.latestSubmitTimeS=st(),t&&(this.sendExpression(this.latest),this.scheduleRepeats())}resend(){this.latestSubmitTimeS>0&&this.scheduleRepeats()}close(){for(let e of this.timerCancellations)e()}scheduleRepeats(){this.close(),this.timerCancellations=WC.map(e=>zn(e,()=>this.repeatLatest()))}repeatLatest(){this.sendExpression({...this.latest,timeS:this.latest.timeS+st()-this.latestSubmitTimeS})}sendExpression(e){this.lastSent=e,this.send(sS(e))}};var qC=.25,Ud=class{track=null;onEnded;stopMonitoring;constructor(e){this.onEnded=e}setTrack(e){this.stopMonitoring?.(),this.stopMonitoring=e?this.startMonitoring(e):void 0,this.track=e}startMonitoring(e){let t=()=>{e.readyState==="ended"&&(this.setTrack(null),this.onEnded())},n=setInterval(t,qC*1e3);return e.addEventListener("ended",t),()=>{clearInterval(n),e.removeEventListener("ended",t)}}};function hS(a){return{body:a.body??!1,avatar:a.avatar??!1,name:a.name,metadata:a.metadata,voice:a.voice??!1,recording:a.recording??!1,recordingAudio:a.recordingAudio??!1,expression:a.expression??!0,downloadAvatars:a.downloadAvatars??!0,reconnect:a.reconnect??!0,relayOnly:a.relayOnly??!1,timeoutS:a.timeoutS??10,silenceS:a.silenceS??3.5}}var Bd=class{participants=new Map;localParticipant;participantsByMemberId=new Map;voiceSlots=[];emit;constructor(e){this.emit=e}getSpeaker(e){return this.participantsByMemberId.get(this.voiceSlots[e])}clearMemberIds(){this.participantsByMemberId.clear()}handleMessage(e){switch(e.type){case"member":return this.handleMember(e);case"left":return this.handleLeft(e.id,e.replaced);case"welcome":return this.handleWelcome(e.id);case"speakers":return this.handleSpeakers(e.slots,e.speaking);case"app":return this.handleAppMessage(e.id,e.data);case"muted":return this.emit("mutedByHost");case"removed":return this.emit("removed",e.reason);case"error":return this.emit("error",new Ue(e.code,e.message))}}handlePose(e,t){let n=this.participantsByMemberId.get(e.memberId);if(!n)return;n.poses.addPose(e.pose,t)&&this.emit("pose",n,e)}handleExpression({memberId:e,expression:t}){let n=this.participantsByMemberId.get(e);n?.expressions.addExpression(t)&&this.emit("expression",n,t)}handleMember(e){let t=this.participants.get(e.identity),n=t?.role===e.role;t&&!n&&this.removeParticipant(t);let i=n?t:new dd(e);i.member.session!==e.session&&i.expressions.clear(),i.member=e,this.participantsByMemberId.set(e.id,i),this.participants.set(e.identity,i),this.emit(n?"change":"join",i)}handleLeft(e,t){let n=this.participantsByMemberId.get(e);this.participantsByMemberId.delete(e),n&&!t&&this.removeParticipant(n)}handleWelcome(e){this.localParticipant=this.participantsByMemberId.get(e);for(let t of this.participants.values())this.participantsByMemberId.get(t.member.id)===t||this.removeParticipant(t)}handleSpeakers(e,t){this.voiceSlots=e;for(let n of this.participantsByMemberId.values()){let i=t.includes(n.member.id);n.speaking!==i&&(n.speaking=i,this.emit("speaking",n))}}handleAppMessage(e,t){let n=this.participantsByMemberId.get(e);n&&this.emit("message",n,t)}removeParticipant(e){this.participants.delete(e.identity),this.emit("leave",e)}};function pS(a){try{let[,e]=a.trim().split("."),t=e.replaceAll("-","+").replaceAll("_","/"),n=Uint8Array.from(atob(t),u=>u.charCodeAt(0)),{room:i="",sub:s="",name:r,roles:o,exp:l}=JSON.parse(new TextDecoder().decode(n));return{room:i,identity:s,name:r||s,roles:Array.isArray(o)?o:[],expiresAtS:l}}catch{return}}var XC=.25,YC=5,KC=3,mS=["speaker","headset"],Er=class extends Od{api;closed=!1;options;sessionId=crypto.getRandomValues(new Uint32Array(KC)).join("-");roster;audioInput=new Ud(()=>this.handleMicrophoneEnd());expressionSender=new Nd(e=>this.sendExpressionRecord(e));connection;isMuteRequested=!1;constructor(e,t,n={}){super(),this.options=hS(n),this.api=new rs(e,t);let i=(s,...r)=>this.emit(s,...r);this.roster=new Bd(i),this.on("mutedByHost",()=>this.setMuted(!0)),this.options.downloadAvatars&&this.startAvatarDownloads(i)}get participants(){return this.roster.participants}get me(){return this.roster.localParticipant}get recorders(){return[...this.participants.values()].filter(e=>e.recording)}get audioRecorders(){return this.recorders.filter(e=>e.recordingAudio)}get connected(){return this.connection?.state==="connected"}get clockSync(){return this.connection?.clockSync}get muted(){return this.isMuteRequested||!this.microphone}get microphone(){return this.audioInput.track}get roles(){return pS(this.api.token)?.roles??[]}get canSpeak(){return this.roles.some(e=>mS.includes(e))}get voices(){return(this.connection?.audioTransceivers??[]).map(({receiver:t},n)=>({track:t.track,speaker:this.roster.getSpeaker(n)}))}async connect({retry:e=!1}={}){if(this.connection||this.closed)throw new Ue("disconnected","this Room has already been used; create a new one to join again");try{await this.openConnection().catch(t=>{if(!e||!xi(t))throw t;return this.retryConnection(t,xi)})}catch(t){throw this.terminate(t),t}}close(){this.terminate(void 0)}async setBody(e){if(this.options.body!==e&&(this.options.body=e,e||this.sendExpression({timeS:st()}),!!this.connected))try{await this.openConnection()}catch(t){throw this.options.body=!e,this.runReconnectLoop(t),t}}sendTracking(e){this.connected&&this.me?.role==="headset"&&this.connection?.sendTracking(C_(e))}sendExpression(e){this.closed||this.expressionSender.submit(e)}async setMicrophone(e){if(!this.options.voice)throw new Ue("bad_input","setMicrophone requires the option { voice: true }");if(e&&(e.kind!=="audio"||e.readyState!=="live")){let t=`the track is ${e.readyState} ${e.kind}; setMicrophone requires live audio`;throw new Ue("bad_input",t)}if(e&&!this.api.token&&await this.api.tokenProvider.getToken(),e&&!this.canSpeak)throw new Ue("not_granted",`speaking requires a token with the role ${mS.join(" or ")}`);this.closed||(this.audioInput.setTrack(e),await this.applyMicrophoneState())}async setMuted(e){this.isMuteRequested=e,await this.applyMicrophoneState()}sendMessage(e,t){if(!this.connected)throw new Ue("disconnected","the message was not sent: there is no connection");this.connection?.sendControl(T_(e,t))}async setPlace(e,t){await this.api.sendRequest("PUT","place",{identity:e,place:t})}async moveTo(e){await this.api.sendRequest("PUT","place",{place:e})}async setMetadata(e,t){await this.api.sendRequest("PUT",`participant/metadata${am(t)}`,{metadata:e})}async muteParticipant(e){await this.api.sendRequest("PUT",`participant/mute${am(e)}`)}async removeParticipant(e){await this.api.sendRequest("DELETE",`participant${am(e)}`)}async endRoom(){await this.api.sendRequest("DELETE","room")}getAvatarStatus(){return this.api.requestJson("GET","avatar")}async downloadOwnAvatar(){let{visible_hash:e}=await this.getAvatarStatus();return Gp(this.api,e)}getAppearance(){return this.api.requestJson("GET","avatar/appearance")}updateAppearance(e){return this.api.requestJson("PATCH","avatar/appearance",e)}getCatalog(){return this.api.requestJson("GET","avatar/catalog")}async uploadAvatarFile(e,t){await this.api.sendRequest("PUT","avatar/file",e,t)}async uploadPhoto(e,t,n){let i=t===void 0?"":`?height_m=${t}`;await this.api.sendRequest("PUT",`avatar/photo${i}`,e,n)}async rebuildAvatar(){await this.api.sendRequest("POST","avatar/rebuild")}async deleteAvatar(){await this.api.sendRequest("DELETE","avatar")}async showPlaceholder(e=!0){await this.api.sendRequest("PUT","avatar/placeholder",{enabled:e})}startAvatarDownloads(e){let t=new bd({httpClient:this.api,emit:e});this.on("join",n=>t.updateAvatar(n)),this.on("change",n=>t.updateAvatar(n)),this.on("leave",n=>t.cancelDownload(n)),this.on("close",()=>t.cancelAllDownloads())}sendExpressionRecord(e){this.connected&&this.me?.member.avatar_hash&&this.connection?.sendExpression(e)}handleMicrophoneEnd(){this.applyMicrophoneState(),this.emit("microphoneEnded")}async applyMicrophoneState(){!this.connected||!this.options.voice||(this.connection?.sendControl(w_(this.muted)),await this.connection?.setAudioTrack(this.muted?null:this.microphone))}async openConnection(){let e=this.options.body,t=this.connection;t?.detach("a new connection has replaced this one");let n=this.createConnection();this.connection=n,this.roster.clearMemberIds();try{await n.open(this.api,this.createJoinRequest())}finally{t?.close()}if(e!==this.options.body)return this.openConnection();n.ended.then(i=>this.handleConnectionEnd(n,i)),this.expressionSender.resend(),this.applyMicrophoneState()}createConnection(){return new Fd({voice:this.options.voice,relayOnly:this.options.relayOnly,connectTimeoutS:this.options.timeoutS,idleTimeoutS:this.options.silenceS,onMessage:e=>this.roster.handleMessage(e),onPose:(e,t)=>this.roster.handlePose(e,t),onExpression:e=>this.roster.handleExpression(e)})}createJoinRequest(){return{session:this.sessionId,resume:!!this.me,seat:this.me?.member.seat,rig:this.options.body?{cameras:{}}:null,body:this.options.avatar,name:this.options.name,metadata:this.me?.member.metadata??this.options.metadata,expression:this.options.expression,muted:this.muted,recording:this.options.recording,recording_audio:this.options.recordingAudio}}handleConnectionEnd(e,t){e===this.connection&&(this.shouldReconnect(t)?this.runReconnectLoop(t):this.terminate(t))}shouldReconnect(e){return this.options.reconnect&&xi(e)}async runReconnectLoop(e){try{await this.retryConnection(e,t=>this.shouldReconnect(t)),this.emit("reconnected")}catch(t){this.terminate(t)}}async retryConnection(e,t){this.closed||this.emit("reconnecting",e),this.api.deprioritizeUrl(this.api.url);for(let n=XC;!this.closed;n=Math.min(2*n,YC)){let i=(1+Math.random())/2;if(await ss(i*n),this.closed)break;try{return await this.openConnection()}catch(s){if(!t(s))throw s}}throw new Ue("disconnected","the room was closed before it connected")}terminate(e){this.closed||(this.closed=!0,this.connection?.close(),this.audioInput.setTrack(null),this.expressionSender.close(),this.emit("close",e))}};function am(a){return a===void 0?"":`?${new URLSearchParams({identity:a})}`}var ZC=.16,JC=8,$C=.8,jC=8,QC=.02,eE=.5,gS=1e-9,tE=[0,0,1],SS=[0,0,0,1],kd=class{side;wristFromPalm;digits;constructor(e,t){let{palmRotation:n,digitPoints:i}=qp(e,t);this.side=t,this.wristFromPalm=n,this.digits=i.map((s,r)=>{let o=Td(Xp(s,r),r).map(qa),u=wd(s).map((c,d)=>ln(o[d],c));return{knuckle:s[0],inverseRestFrames:o,boneVectors:u}})}computeRotations(e){let t=this.digits.map((s,r)=>this.solveDigitFrames(e,r)),n=Math.max(...e.pinch);n>0&&this.closePinch(t,Ad+e.pinch.indexOf(n),n);let i=[];for(let[s,{inverseRestFrames:r}]of this.digits.entries()){let o=SS;for(let l=0;l<nl;l++){let u=Et(t[s][l],r[l]);i.push(this.convertToWristAxes(Et(qa(o),u))),o=u}}return i}convertToWristAxes(e){let[t,n,i]=ln(this.wristFromPalm,e),s=e[3];return this.side==="right"?[t,-n,-i,s]:[t,n,i,s]}computePoints(e,t){let{knuckle:n,boneVectors:i}=this.digits[t],s=[n];for(let r=0;r<nl;r++)s.push(Wa(s[r],ln(e[r],i[r])));return s}solveDigitFrames(e,t){let n=e.angles.slice(t*us,(t+1)*us),i=Td(n,t);if(t===Xa)return i;for(let s=0;s<JC;s++){let[r,o]=this.computePoints(i,t)[Ya],[l]=this.digits[t].knuckle,u=Math.min(o+ZC,l-r);if(u<=0)break;for(let c=0;c<n.length;c+=Ir)n[c]*=1-$C*u;i=Td(n,t)}return i}closePinch(e,t,n){let i;for(let s=0;s<jC;s++){let r=this.computePoints(e[Xa],Xa),o=this.computePoints(e[t],t),l=gi(o[Ya],r[Ya])+gS,u=Math.max(l-(1-n)*Wp,0);if(i??=l-u*Math.min(n/eE,1),Math.abs(l-i)<gS)return;let c=ia(aa(o[Ya],r[Ya]),1/l),d=xS(e[Xa],r,c),f=xS(e[t],o,ia(c,-1)),m=d.concat(f).reduce((g,p)=>g+ed(p,p),0),_=(l-i)/(m+QC);e[Xa]=_S(e[Xa],d,_),e[t]=_S(e[t],f,_)}}};function xS(a,e,t){return a.map((n,i)=>{let s=as(aa(e[Ya],e[i]),t);if(i===0)return s;let r=ln(n,tE);return ia(r,ed(r,s))})}function _S(a,e,t){let n=SS;return a.map((i,s)=>(n=Et(n,Sr(ia(e[s],t))),Et(n,i)))}function vS(a,e){let t=Math.max(Math.round(e/11e3),1),n=iE(aE(nE(a,t))),i=2*Math.PI*t/e,s=[],r=yS(n,150*i),o=!1;for(let l=200;l<=3200;l+=50){let u=yS(n,l*i);o&&u<r&&s.push(l-50),o=u>r,r=u}return s}function nE(a,e){let t=new Float32Array(Math.floor(a.length/e)),n=0;for(let i=0;i<t.length;i++){let s=0;for(let r=0;r<e;r++)s+=a[i*e+r];t[i]=(s-.95*n)*Math.sin(Math.PI*i/t.length)**2,n=s}return t}function aE(a){let e=[];for(let t=0;t<=12;t++){let n=0;for(let i=t;i<a.length;i++)n+=a[i]*a[i-t];e.push(n)}return e}function iE(a){let e=[1],t=a[0]*(1+1e-4);for(let n=1;n<=12&&t>0;n++){let s=-e.reduce((o,l,u)=>o+l*a[n-u],0)/t,r=[...e,0];e=r.map((o,l)=>o+s*r[n-l]),t*=1-s**2}return e}function yS(a,e){let t=Math.cos(e),n=Math.sin(e),i=0,s=0;for(let r of a){let o=i*t-s*n+r;s=i*n+s*t,i=o}return 1/(i**2+s**2)}var Rr=["viseme_aa","viseme_E","viseme_I","viseme_O","viseme_U","viseme_SS","viseme_CH","viseme_nn"],sm=.03,rm=.025,Hd=[["viseme_aa",800,1300],["viseme_E",520,1950],["viseme_I",310,2400],["viseme_O",520,920],["viseme_U",330,850]],sE=.17,rE=1100,oE=650,MS=2350,lE=480,uE=1.6,cE=[1800,3e3],dE=[3500,5e3],fE=[700,500],hE=[.8,.65],pE=1.5,mE=-100,bS=-34,gE=3,xE=30,LS=-58,im=6,_E=-40,SE=12,yE=1.5,AS=.01,zd=class{visemes=new Float32Array(Rr.length);level=0;peakDb=bS;noiseFloorDb=LS-im;update(e,t,n){let{levelDb:i,rmsFrequencyHz:s}=vE(e,t),r=this.normalizeLevel(i,n),o=r>0?ME(e,t,s,r):{},l=vr(n,rm);this.level=IS(this.level,r,l);for(let[u,c]of Rr.entries())this.visemes[u]=IS(this.visemes[u],o[c]??0,l)}normalizeLevel(e,t){this.peakDb=Math.max(e,this.peakDb-gE*t,bS);let n=this.noiseFloorDb+SE*t;this.noiseFloorDb=Ct(Math.min(e,n),LS-im,_E);let i=Math.max(this.noiseFloorDb+im,this.peakDb-xE);return e>i?yr(i,this.peakDb,e):0}};function IS(a,e,t){let n=qt(a,e,t);return n<AS&&e<AS?0:n}function vE(a,e){let t=0,n=0,i=0;for(let o=1;o<a.length;o++)t+=a[o],n+=a[o]**2,i+=(a[o]-a[o-1])**2;let s=n/a.length-(t/a.length)**2;if(!(s>0))return{levelDb:mE,rmsFrequencyHz:0};let r=Math.min(Math.sqrt(i/n)/2,1);return{levelDb:10*Math.log10(s),rmsFrequencyHz:Math.asin(r)*e/Math.PI}}function ME(a,e,t,n){let i=([m,_],g)=>yr(m,_,g),s=i(cE,t),r=i(dE,t),l=i(fE,t)*i(hE,n),u=s*Math.min(pE*n,1),c=n**yE,d={viseme_SS:u*r,viseme_CH:u*(1-r),viseme_nn:c*l},f=c*(1-s-l);if(f<=0)return d;let h=bE(vS(a,e));for(let[m,[_]]of Hd.entries())d[_]=f*h[m];return d}function bE(a){let[e,...t]=a;if(!(e<=rE))return Hd.map(()=>1/Hd.length);let n=t.find(l=>l>=oE)??MS,s=n>=MS&&e>lE?uE*e:n,r=Hd.map(([,l,u])=>{let c=Math.log(e/l)**2+Math.log(s/u)**2;return Math.exp(-c/(2*sE**2))}),o=r.reduce((l,u)=>l+u);return r.map(l=>l/o)}var Gd=16384,LE=1/60,vi=class{context;analyser;history=new Float32Array(Gd);estimator=new zd;clock=new _i;source;track=null;constructor(e){this.context=e,this.analyser=new AnalyserNode(e,{fftSize:Gd})}get level(){return this.estimator.level}get visemes(){return this.estimator.visemes}setTrack(e){e!==this.track&&(this.setPlayedSource(e?this.context.createMediaStreamSource(new MediaStream([e])):void 0),this.track=e)}setPlayedSource(e){this.source?.disconnect(this.analyser),e?.connect(this.analyser),this.source=e,this.track=null}update(e){let{sampleRate:t,state:n}=this.context;this.source&&n==="running"?this.analyser.getFloatTimeDomainData(this.history):this.history.fill(0);let i=Math.round(sm*t),s=this.track?0:Math.round(this.computeDelayS(e)*t),r=Ct(Gd-s,i,Gd),o=this.history.subarray(r-i,r);this.estimator.update(o,t,this.clock.advanceTo(e))}computeDelayS(e){let{contextTime:t,performanceTime:n}=this.context.getOutputTimestamp();if(!t||!n)return 0;let s=t+e+LE-n/1e3+rm+sm/2;return this.context.currentTime-s}};var{SQRT1_2:Mi}=Math,AE={left:[Mi,-Mi,0,0],right:[Mi,Mi,0,0]},IE={left:[-.025,.07,0],right:[.025,.07,0]},wE={left:[0,Mi,0,Mi],right:[0,-Mi,0,Mi]};function TE(a,e){return{position:ln(a.orientationXyzw,IE[e]).map((n,i)=>a.position[i]+n),orientationXyzw:Et(a.orientationXyzw,AE[e])}}function TS(a,e){let t=a.getViewerPose(e);return{timeS:st(),head:ol(t)?cs(t.transform):void 0,leftWrist:wS(a,e,"left"),rightWrist:wS(a,e,"right")}}function ol(a){return!!a&&!a.emulatedPosition}function cs({position:a,orientation:e}){return{position:[a.x,a.y,a.z],orientationXyzw:[e.x,e.y,e.z,e.w]}}function CE(a,e){let{position:t,orientationXyzw:n}=cs(a.transform);return{position:t,orientationXyzw:Et(n,wE[e])}}function wS(a,e,t){for(let{handedness:n,hand:i,gripSpace:s}of a.session.inputSources){if(n!==t)continue;let r=i?.get("wrist");if(r){let o=a.getJointPose?.(r,e);if(ol(o))return CE(o,t)}else if(s){let o=a.getPose(s,e);if(ol(o))return TE(cs(o.transform),t)}}}var EE=0,RE=1;function ES(a,e){return{timeS:st(),leftHand:CS(a,e,"left"),rightHand:CS(a,e,"right")}}function CS(a,e,t){for(let{handedness:n,hand:i,gamepad:s}of a.session.inputSources){if(n!==t)continue;let r=i?DE(a,e,i,t):s&&PE(s);if(r)return r}}function PE({buttons:a}){return wr(a[EE]?.value??0,a[RE]?.value??0)}function DE(a,e,t,n){let i=[];for(let s of t.values()){let r=a.getJointPose?.(s,e);if(!ol(r))return;i.push(cs(r.transform).position)}try{return V_(i,n)}catch(s){if(s instanceof Ue)return;throw s}}var FE=.15,OE=.2,ll=class{offset=RS();room;space;isResetPending=!1;constructor(e){this.room=e}update(e,t,n){this.setSpace(t);let{timeS:i,head:s,leftWrist:r,rightWrist:o}=TS(e,t);this.isResetPending&&s&&(this.isResetPending=!1,NE(s)&&(this.offset=RS())),this.room.sendTracking({timeS:i,head:s&&Vd(this.offset,s),leftWrist:r&&Vd(this.offset,r),rightWrist:o&&Vd(this.offset,o)}),this.room.sendExpression({...ES(e,t),...n,timeS:i})}setSpace(e){e!==this.space&&(this.space?.removeEventListener("reset",this.handleReset),e.addEventListener("reset",this.handleReset),this.space=e)}handleReset=e=>{let{transform:t}=e;if(this.isResetPending=!0,!t)return;let{position:n,orientationXyzw:i}=Vd(this.offset,cs(t));this.offset={position:n.with(1,0),orientationXyzw:i}}};function RS(){return{position:[0,0,0],orientationXyzw:[0,0,0,1]}}function Vd(a,e){return{position:Wa(a.position,ln(a.orientationXyzw,e.position)),orientationXyzw:Et(a.orientationXyzw,e.orientationXyzw)}}function NE(a){let[e,,t]=a.position;return Math.hypot(e,t)<FE&&Math.abs(j0(a.orientationXyzw))<OE}var UE=1.5,PS=6,BE=.06,kE=.1,DS=.22,HE=.5,zE=.3,GE=1.1,VE=.025,WE=.4,qE=2,XE=.025,YE=.12,Wd=class{gaze=[0,0];blink=0;blinkTimeS=-Kt(0,PS);remainingFixationS=0;fixationOffset=[0,0];update(e,t){this.updateBlink(e),this.updateGaze(e,t&&Math.hypot(...t)<GE?t:void 0)}updateBlink(e){this.blinkTimeS+=e,this.blinkTimeS>DS&&(this.blinkTimeS=-Kt(UE,PS));let t=yr(0,BE,this.blinkTimeS);this.blink=td(t-yr(kE,DS,this.blinkTimeS))}updateGaze(e,t){this.remainingFixationS-=e,this.remainingFixationS<=0&&(this.remainingFixationS=Kt(WE,qE),this.fixationOffset=[Kt(-1,1),Kt(-.5,.5)]);let n=t?XE:YE,i=vr(e,VE);for(let[s,r]of[HE,zE].entries()){let o=(t?.[s]??0)+n*this.fixationOffset[s];this.gaze[s]=qt(this.gaze[s],Ct(o,-r,r),i)}}};var KE=.15,om=wr(0,0),ul=class{isTracked;outputHand;startHand=om;elapsedS=1/0;update(e,t,n){let i=t!==void 0;i!==(this.isTracked??i)&&(this.startHand=this.outputHand??om,this.elapsedS=0),this.isTracked=i,this.elapsedS+=e;let s=t??n,r=td(Math.min(this.elapsedS/KE,1));return this.outputHand=r<1?rd(this.startHand,s??om,r):s,this.outputHand}};var Ka=class{output;firstStage;timeConstantS;constructor(e,t){this.output=[...e],this.firstStage=[...e],this.timeConstantS=t}update(e,t){let n=vr(t,this.timeConstantS);for(let i=0;i<e.length;i++)this.firstStage[i]=qt(this.firstStage[i],e[i],n),this.output[i]=qt(this.output[i],this.firstStage[i],n);return this.output}};var cl=[-.04,.17,.15,.28,-.1,0,1.2],FS=[[.08,.2,-.25,1.35,1,.15,.4],[.12,.22,.3,1.5,.25,.2,.7],[.25,.18,.05,1.2,1.2,.1,.5],[.05,.24,.55,1.3,.5,.05,1.1],[.1,.22,.15,1.7,-.2,.3,.6]],ZE=.25,JE=1,$E=2.6,jE=.2,QE=.25,eR=.3,OS=.1,NS=wr(0,0),dl=class{filter=new Ka(cl,jE);gesture=cl;remainingDurationS=0;update(e,t,n){this.remainingDurationS=t?this.remainingDurationS-e:0,this.remainingDurationS<0&&this.selectGesture();let i=this.filter.update(t?this.gesture:cl,e);return tR(i,n)}selectGesture(){let e=Math.floor(Kt(0,FS.length));this.gesture=Math.random()<ZE?cl:FS[e],this.remainingDurationS=Kt(JE,$E)}};function tR(a,e){let[t,n,i,s,r,o,l]=a,[,,,u]=cl,c=e*(s-u),d=It("z",-OS),f=[It("x",-t),It("z",n+OS-Math.PI/2),It("x",i)].reduce(Et),h=It("x",-r/2),m=Et(It("y",QE*c-s),h),_=Et(h,It("z",o+eR*c)),g={...NS,angles:NS.angles.map(p=>l*p)};return{rotations:[d,f,m,_],hand:g}}var nR=[0,0,0,1],US=.025,aR=.05,iR=3,sR=9,rR=.7,oR=.83,lR=.75,uR=.25,BS=1.1,kS=.35,cR=2,dR=.18,fR=.12,hR=1,pR=.07,mR=.3,qd=class{arms=[new dl,new dl];stanceFilter=new Ka([0,0,0],rR);headFilter=new Ka([0,0],dR);syllableFilter=new Ka([0],pR);phraseFilter=new Ka([0],mR);targetStance=[0,0,0];remainingStanceS=0;silenceDurationS=1/0;update(e){let{timeS:t,elapsedS:n,place:i,restPelvis:s,voiceLevel:r}=e,[o]=this.syllableFilter.update([r],n),[l]=this.phraseFilter.update([r],n),u=o-l,[c,d,f]=this.updateStance(n),[h,m,_,g]=i,p=[h,m,_],S=It("y",g+Math.PI),I=Array(Mr).fill(nR);I[mn]=S;let b=gR(I,s,c,d),[w,L]=this.updateHeadDirection(e,p,S);xR(I,w,L-fR*u,f);let x=this.poseArms(I,e,u),M=Wa(p,ln(S,Wa(s,b)));return{pose:{timeS:t,pelvis:M,rotationsXyzw:[].concat(...I),confidence:0},hands:x}}updateStance(e){if(this.remainingStanceS-=e,this.remainingStanceS<=0){this.remainingStanceS=Kt(iR,sR);let t=[US,US/2,aR];this.targetStance=t.map(n=>Kt(-n,n))}return this.stanceFilter.update(this.targetStance,e)}updateHeadDirection(e,t,n){let{targetPosition:i,restHead:s,elapsedS:r}=e;if(!i)return this.headFilter.update([0,0],r);let o=ln(qa(n),aa(i,t)),[l,u,c]=aa(o,s),d=Math.atan2(l,c),f=Math.abs(d)<cR?lR:0,h=Ct(f*d,-BS,BS),m=Ct(f*Math.atan2(u,Math.hypot(l,c)),-kS,kS);return this.headFilter.update([h,m],r)}poseArms(e,{elapsedS:t,isSpeaking:n},i){return this.silenceDurationS=n?0:this.silenceDurationS+t,this.arms.map((s,r)=>{let o=s.update(t,this.silenceDurationS<hR,i);for(let[l,[u,c,d,f]]of o.rotations.entries())e[i_[r][l]]=r===0?[u,c,d,f]:[u,-c,-d,f];return o.hand})}};function gR(a,e,t,n){let i=It("z",-t),s=Et(i,It("x",n));for(let l of e_)a[l]=s;for(let l of t_)a[l]=qa(s);a[Q0]=It("z",t);let[,r]=e,o=oR*r;return[o*t,0,o*n]}function xR(a,e,t,n){let i=uR*e,s=[It("y",(e-i)/2),It("x",-t/2),It("z",n/2)].reduce(Et);a[id]=It("y",i),a[br]=s,a[Lr]=s}var _R=["leftEye","rightEye"],ds=Object.fromEntries(ls.map((a,e)=>[a,e])),Xd=class{targets=[];constructor(e,t){for(let{morphTargetDictionary:n,morphTargetInfluences:i}of e)if(!(!n||!i))for(let[s,r]of t.entries())r in n&&this.targets.push({influences:i,targetIndex:n[r],weightIndex:s})}setWeights(e){for(let{influences:t,targetIndex:n,weightIndex:i}of this.targets)t[n]=e?.[i]??0}},Yd=class{eyeBones;blendShapes;visemes;constructor(e,t){this.eyeBones=_R.flatMap(n=>e.getObjectByName(n)??[]),this.blendShapes=new Xd(t,ls),this.visemes=new Xd(t,Rr)}setGaze([e,t]){for(let n of this.eyeBones)n.rotation.set(-t,e,0,"YXZ")}};var SR=3.6,yR=4.6,vR=.012,MR=[br,...n_],lm=.6,bR=.12,LR=["Left","Right"].map(a=>({blink:ds[`eyeBlink${a}`],lookUp:ds[`eyeLookUp${a}`],lookDown:ds[`eyeLookDown${a}`],smile:ds[`mouthSmile${a}`]})),AR={viseme_E:.26,viseme_I:.12,viseme_O:.25,viseme_U:.16},IR=[0,0,0,0],wR=new T(1,0,0),HS=new T,Kd=new yt,TR=new Oe,fs=class{avatar;eyePosition=new T;idleMotion=new qd;leftHandTransition=new ul;rightHandTransition=new ul;eyeMotion=new Wd;clock=new _i;faceWeights=new Float32Array(ls.length);breathPeriodS=Kt(SR,yR);breathPhaseRad=Kt(0,2*Math.PI);constructor(e){this.avatar=e}update(e){let t=this.clock.advanceTo(e.timeS),{pose:n,hands:i}=e.pose?{pose:e.pose,hands:[]}:this.updateIdleMotion(e,t),[s,r]=i;this.avatar.setDetailShadows(!e.isDistant),this.avatar.setPose(n),this.avatar.setHand("left",this.leftHandTransition.update(t,e.expression?.leftHand,s)),this.avatar.setHand("right",this.rightHandTransition.update(t,e.expression?.rightHand,r)),!this.avatar.firstPerson&&!e.isDistant&&this.applyBreathing(t),this.avatar.getEyePosition(this.eyePosition),this.eyeMotion.update(t,e.gazeTarget&&this.computeGazeToward(e.gazeTarget)),this.applyFace(e)}updateIdleMotion(e,t){let{timeS:n,place:i=IR,gazeTarget:s,isSpeaking:r=!1,voiceLevel:o=0}=e,{restJoints:l}=this.avatar;return this.idleMotion.update({timeS:n,elapsedS:t,place:i,restPelvis:l[mn],restHead:l[Lr],targetPosition:s&&this.avatar.worldToLocal(HS.copy(s)).toArray(),isSpeaking:r,voiceLevel:o})}applyBreathing(e){let{bones:t}=this.avatar;this.breathPhaseRad+=2*Math.PI*e/this.breathPeriodS,Kd.setFromAxisAngle(wR,vR*Math.sin(this.breathPhaseRad)),t[id].quaternion.multiply(Kd),Kd.invert();for(let n of MR)t[n].quaternion.premultiply(Kd)}computeGazeToward(e){let t=TR.copy(this.avatar.head.matrixWorld).invert(),{x:n,y:i,z:s}=HS.subVectors(e,this.eyePosition).transformDirection(t);return[Math.atan2(n,s),Math.asin(Ct(i,-1,1))]}applyFace({expression:e,visemes:t}){let n=e?.face,i=e?.gaze??(n&&CR(n))??this.eyeMotion.gaze;this.avatar.setGaze(i),this.avatar.setFace(n??this.generateFace(i,t)),this.avatar.setVisemes(n?void 0:t)}generateFace([,e],t=[]){let{blink:n}=this.eyeMotion,i=this.faceWeights,s=(1-n)*Ct(e/lm,-1,1);for(let o of LR)i[o.blink]=n,i[o.lookUp]=Math.max(s,0),i[o.lookDown]=Math.max(-s,0),i[o.smile]=bR;let r=Rr.map((o,l)=>(AR[o]??0)*(t[l]??0));return i[ds.jawOpen]=r.reduce((o,l)=>o+l),i}};function CR(a){let e=ds,t=a[e.eyeLookOutLeft]+a[e.eyeLookInRight],n=a[e.eyeLookInLeft]+a[e.eyeLookOutRight],i=a[e.eyeLookUpLeft]+a[e.eyeLookUpRight],s=a[e.eyeLookDownLeft]+a[e.eyeLookDownRight];if(t+n+i+s!==0)return[lm*(t-n)/2,lm*(i-s)/2]}var zS=3,ER=.5;function Zd(a,e){let t=new mt().setIndex(e);for(let[n,i]of Object.entries(a.attributes))t.setAttribute(n,i);return t.morphAttributes=a.morphAttributes,t.morphTargetsRelative=a.morphTargetsRelative,t}function GS(a,e){let t=Array.from(a.index.array),n=[],i=[];for(let s=0;s<t.length;s+=zS){let r=t.slice(s,s+zS);r.some(l=>RR(a,l,e)>=ER)?n.push(...r):i.push(...r)}return{head:Zd(a,n),body:Zd(a,i)}}function RR(a,e,t){let{skinIndex:n,skinWeight:i}=a.attributes,s=0;for(let r=0;r<n.itemSize;r++){let o=n.getComponent(e,r);t.includes(o)&&(s+=i.getComponent(e,r))}return s}var fl=10,PR=0,DR=["face","hair"],Jd=class{headMeshes=[];splitMeshes=[];constructor(e,t){for(let n of e)DR.includes(n.name)?this.headMeshes.push(n):this.splitMesh(n,t)}setEnabled(e){for(let t of this.headMeshes)t.layers.set(e?fl:PR);for(let{mesh:t,fullGeometry:n,bodyGeometry:i,headMesh:s}of this.splitMeshes)t.geometry=e?i:n,s.material=t.material,s.visible=e}dispose(){this.setEnabled(!1);for(let{bodyGeometry:e,headMesh:t}of this.splitMeshes)e.dispose(),t.geometry.dispose()}splitMesh(e,t){let n=t.map(o=>e.skeleton.bones.findIndex(l=>l===o)),{head:i,body:s}=GS(e.geometry,n);if(!i.index.count)return;let r=e.clone(!1);r.geometry=i,r.morphTargetInfluences=e.morphTargetInfluences,r.layers.set(fl),e.add(r),this.splitMeshes.push({mesh:e,fullGeometry:e.geometry,bodyGeometry:s,headMesh:r})}};var FR=3,OR=2,NR=5,$d=class{target;remainingDurationS=0;update(e,t,n,i){let r=this.target!==void 0&&i.includes(this.target)?this.target:i.find(o=>o!==t);if(this.remainingDurationS-=e,r!==void 0)this.target=r,this.remainingDurationS=FR;else if(this.remainingDurationS<=0||this.target===void 0||!n.includes(this.target)){let o=n.filter(l=>l!==t);this.target=o[Math.floor(Kt(0,o.length))],this.remainingDurationS=Kt(OR,NR)}return this.target}};function WS(a,e=!1){let t=a[0].index!==null,n=new Set(Object.keys(a[0].attributes)),i=new Set(Object.keys(a[0].morphAttributes)),s={},r={},o=a[0].morphTargetsRelative,l=new mt;l.morphTargetsRelative=o;let u=0;for(let c=0;c<a.length;++c){let d=a[c],f=0,h=0;if(t!==(d.index!==null))return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+". All geometries must have compatible attributes; make sure index attribute exists among all geometries, or in none of them."),null;for(let m in d.attributes){if(!n.has(m))return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+'. All geometries must have compatible attributes; make sure "'+m+'" attribute exists among all geometries, or in none of them.'),null;s[m]===void 0&&(s[m]=[]),s[m].push(d.attributes[m]),f++}if(f!==n.size)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+". Make sure all geometries have the same number of attributes."),null;if(o!==d.morphTargetsRelative)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+". .morphTargetsRelative must be consistent throughout all geometries."),null;for(let m in d.morphAttributes){if(!i.has(m))return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+".  .morphAttributes must be consistent throughout all geometries."),null;if(d.morphAttributes[m].length!==a[0].morphAttributes[m].length)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+'. All geometries must have the same number of morph targets for the "'+m+'" morph attribute.'),null;r[m]===void 0&&(r[m]=[]),r[m].push(d.morphAttributes[m]),h++}if(h!==i.size)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+". Make sure all geometries have the same number of morph attributes."),null;if(e){let m;if(t)m=d.index.count;else if(d.attributes.position!==void 0)m=d.attributes.position.count;else return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed with geometry at index "+c+". The geometry must have either an index or a position attribute"),null;l.addGroup(u,m,c),u+=m}}if(t){let c=0,d=[];for(let f=0;f<a.length;++f){let h=a[f].index;for(let m=0;m<h.count;++m)d.push(h.getX(m)+c);c+=a[f].attributes.position.count}l.setIndex(d)}for(let c in s){let d=VS(s[c]);if(!d)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed while trying to merge the "+c+" attribute."),null;l.setAttribute(c,d)}for(let c in r){let d=r[c][0].length;if(d!==0){l.morphAttributes=l.morphAttributes||{},l.morphAttributes[c]=[];for(let f=0;f<d;++f){let h=[];for(let _=0;_<r[c].length;++_)h.push(r[c][_][f]);let m=VS(h);if(!m)return console.error("THREE.BufferGeometryUtils: .mergeGeometries() failed while trying to merge the "+c+" morphAttribute."),null;l.morphAttributes[c].push(m)}}}return l}function VS(a){let e,t,n,i=-1,s=0;for(let u=0;u<a.length;++u){let c=a[u];if(e===void 0&&(e=c.array.constructor),e!==c.array.constructor)return console.error("THREE.BufferGeometryUtils: .mergeAttributes() failed. BufferAttribute.array must be of consistent array types across matching attributes."),null;if(t===void 0&&(t=c.itemSize),t!==c.itemSize)return console.error("THREE.BufferGeometryUtils: .mergeAttributes() failed. BufferAttribute.itemSize must be consistent across matching attributes."),null;if(n===void 0&&(n=c.normalized),n!==c.normalized)return console.error("THREE.BufferGeometryUtils: .mergeAttributes() failed. BufferAttribute.normalized must be consistent across matching attributes."),null;let d=c.isInterleavedBufferAttribute?rn:c.gpuType;if(i===-1&&(i=d),i!==d)return console.error("THREE.BufferGeometryUtils: .mergeAttributes() failed. BufferAttribute.gpuType must be consistent across matching attributes."),null;s+=c.count*t}let r=new e(s),o=new Ut(r,t,n),l=0;for(let u=0;u<a.length;++u){let c=a[u];if(c.isInterleavedBufferAttribute){let d=l/t;for(let f=0,h=c.count;f<h;f++)for(let m=0;m<t;m++){let _=c.getComponent(f,m);o.setComponent(f+d,m,_)}}else r.set(c.array,l);l+=c.count*t}return i!==void 0&&(o.gpuType=i),o}var UR=new Float64Array(1),uB=new Int32Array(UR.buffer);function um(a,e){if(e===tp)return console.warn("THREE.BufferGeometryUtils.toTrianglesDrawMode(): Geometry already defined as triangles."),a;if(e===mr||e===Go){let t=a.getIndex();if(t===null){let s=[],r=a.getAttribute("position");if(r!==void 0){for(let o=0;o<r.count;o++)s.push(o);a.setIndex(s),t=a.getIndex()}else return console.error("THREE.BufferGeometryUtils.toTrianglesDrawMode(): Undefined position attribute. Processing not possible."),a}let n=t.count-2,i=[];if(e===mr)for(let s=1;s<=n;s++)i.push(t.getX(0)),i.push(t.getX(s)),i.push(t.getX(s+1));else for(let s=0;s<n;s++)s%2===0?(i.push(t.getX(s)),i.push(t.getX(s+1)),i.push(t.getX(s+2))):(i.push(t.getX(s+2)),i.push(t.getX(s+1)),i.push(t.getX(s)));return i.length/3!==n&&console.error("THREE.BufferGeometryUtils.toTrianglesDrawMode(): Unable to generate correct amount of triangles."),a.setIndex(i),a.clearGroups(),a}else return console.error("THREE.BufferGeometryUtils.toTrianglesDrawMode(): Unknown draw mode:",e),a}function qS(a){let e=new Map,t=new Map,n=a.clone();return XS(a,n,function(i,s){e.set(s,i),t.set(i,s)}),n.traverse(function(i){if(!i.isSkinnedMesh)return;let s=i,r=e.get(i),o=r.skeleton.bones;s.skeleton=r.skeleton.clone(),s.bindMatrix.copy(r.bindMatrix),s.skeleton.bones=o.map(function(l){return t.get(l)}),s.bind(s.skeleton,s.bindMatrix)}),n}function XS(a,e,t){t(a,e);for(let n=0;n<a.children.length;n++)XS(a.children[n],e.children[n],t)}var jd=class extends pa{constructor(e){super(e),this.dracoLoader=null,this.ktx2Loader=null,this.meshoptDecoder=null,this.pluginCallbacks=[],this.register(function(t){return new gm(t)}),this.register(function(t){return new xm(t)}),this.register(function(t){return new _m(t)}),this.register(function(t){return new wm(t)}),this.register(function(t){return new Tm(t)}),this.register(function(t){return new Cm(t)}),this.register(function(t){return new ym(t)}),this.register(function(t){return new vm(t)}),this.register(function(t){return new Mm(t)}),this.register(function(t){return new bm(t)}),this.register(function(t){return new mm(t)}),this.register(function(t){return new Lm(t)}),this.register(function(t){return new Sm(t)}),this.register(function(t){return new Im(t)}),this.register(function(t){return new Am(t)}),this.register(function(t){return new hm(t)}),this.register(function(t){return new Qd(t,Xe.EXT_MESHOPT_COMPRESSION)}),this.register(function(t){return new Qd(t,Xe.KHR_MESHOPT_COMPRESSION)}),this.register(function(t){return new Em(t)})}load(e,t,n,i){let s=this,r;if(this.resourcePath!=="")r=this.resourcePath;else if(this.path!==""){let u=Ha.extractUrlBase(e);r=Ha.resolveURL(u,this.path)}else r=Ha.extractUrlBase(e);this.manager.itemStart(e);let o=function(u){i?i(u):console.error(u),s.manager.itemError(e),s.manager.itemEnd(e)},l=new lr(this.manager);l.setPriority(this.priority),l.setCache(this.cache),l.setPath(this.path),l.setResponseType("arraybuffer"),l.setRequestHeader(this.requestHeader),l.setWithCredentials(this.withCredentials),l.load(e,function(u){try{s.parse(u,r,function(c){t(c),s.manager.itemEnd(e)},o)}catch(c){o(c)}},n,o)}setDRACOLoader(e){return this.dracoLoader=e,this}setKTX2Loader(e){return this.ktx2Loader=e,this}setMeshoptDecoder(e){return this.meshoptDecoder=e,this}register(e){return this.pluginCallbacks.indexOf(e)===-1&&this.pluginCallbacks.push(e),this}unregister(e){return this.pluginCallbacks.indexOf(e)!==-1&&this.pluginCallbacks.splice(this.pluginCallbacks.indexOf(e),1),this}parse(e,t,n,i){let s,r={},o={},l=new TextDecoder;if(typeof e=="string")s=JSON.parse(e);else if(e instanceof ArrayBuffer)if(l.decode(new Uint8Array(e,0,4))===$S){try{r[Xe.KHR_BINARY_GLTF]=new Rm(e)}catch(d){i&&i(d);return}s=JSON.parse(r[Xe.KHR_BINARY_GLTF].content)}else s=JSON.parse(l.decode(e));else s=e;if(s.asset===void 0||s.asset.version[0]<2){i&&i(new Error("THREE.GLTFLoader: Unsupported asset. glTF versions >=2.0 are supported."));return}let u=new Bm(s,{path:t||this.resourcePath||"",crossOrigin:this.crossOrigin,priority:this.priority,cache:this.cache,withCredentials:this.withCredentials,requestHeader:this.requestHeader,manager:this.manager,ktx2Loader:this.ktx2Loader,meshoptDecoder:this.meshoptDecoder});u.fileLoader.setRequestHeader(this.requestHeader);for(let c=0;c<this.pluginCallbacks.length;c++){let d=this.pluginCallbacks[c](u);d.name||console.error("THREE.GLTFLoader: Invalid plugin found: missing name"),o[d.name]=d,r[d.name]=!0}if(s.extensionsUsed)for(let c=0;c<s.extensionsUsed.length;++c){let d=s.extensionsUsed[c],f=s.extensionsRequired||[];switch(d){case Xe.KHR_MATERIALS_UNLIT:r[d]=new pm;break;case Xe.KHR_DRACO_MESH_COMPRESSION:r[d]=new Pm(s,this.dracoLoader);break;case Xe.KHR_TEXTURE_TRANSFORM:r[d]=new Dm;break;case Xe.KHR_MESH_QUANTIZATION:r[d]=new Fm;break;default:f.indexOf(d)>=0&&o[d]===void 0&&console.warn('THREE.GLTFLoader: Unknown extension "'+d+'".')}}u.setExtensions(r),u.setPlugins(o),u.parse(n,i)}parseAsync(e,t){let n=this;return new Promise(function(i,s){n.parse(e,t,i,s)})}};function BR(){let a={};return{get:function(e){return a[e]},add:function(e,t){a[e]=t},remove:function(e){delete a[e]},removeAll:function(){a={}}}}function bt(a,e,t){let n=a.json.materials[e];return n.extensions&&n.extensions[t]?n.extensions[t]:null}var Xe={KHR_BINARY_GLTF:"KHR_binary_glTF",KHR_DRACO_MESH_COMPRESSION:"KHR_draco_mesh_compression",KHR_LIGHTS_PUNCTUAL:"KHR_lights_punctual",KHR_MATERIALS_CLEARCOAT:"KHR_materials_clearcoat",KHR_MATERIALS_DIFFUSE_ROUGHNESS:"KHR_materials_diffuse_roughness",KHR_MATERIALS_DISPERSION:"KHR_materials_dispersion",KHR_MATERIALS_IOR:"KHR_materials_ior",KHR_MATERIALS_SHEEN:"KHR_materials_sheen",KHR_MATERIALS_SPECULAR:"KHR_materials_specular",KHR_MATERIALS_TRANSMISSION:"KHR_materials_transmission",KHR_MATERIALS_IRIDESCENCE:"KHR_materials_iridescence",KHR_MATERIALS_ANISOTROPY:"KHR_materials_anisotropy",KHR_MATERIALS_UNLIT:"KHR_materials_unlit",KHR_MATERIALS_VOLUME:"KHR_materials_volume",KHR_TEXTURE_BASISU:"KHR_texture_basisu",KHR_TEXTURE_TRANSFORM:"KHR_texture_transform",KHR_MESH_QUANTIZATION:"KHR_mesh_quantization",KHR_MATERIALS_EMISSIVE_STRENGTH:"KHR_materials_emissive_strength",EXT_MATERIALS_BUMP:"EXT_materials_bump",EXT_TEXTURE_WEBP:"EXT_texture_webp",EXT_TEXTURE_AVIF:"EXT_texture_avif",EXT_MESHOPT_COMPRESSION:"EXT_meshopt_compression",KHR_MESHOPT_COMPRESSION:"KHR_meshopt_compression",EXT_MESH_GPU_INSTANCING:"EXT_mesh_gpu_instancing"},hm=class{constructor(e){this.parser=e,this.name=Xe.KHR_LIGHTS_PUNCTUAL,this.cache={refs:{},uses:{}}}_markDefs(){let e=this.parser,t=this.parser.json.nodes||[];for(let n=0,i=t.length;n<i;n++){let s=t[n];s.extensions&&s.extensions[this.name]&&s.extensions[this.name].light!==void 0&&e._addNodeRef(this.cache,s.extensions[this.name].light)}}_loadLight(e){let t=this.parser,n="light:"+e,i=t.cache.get(n);if(i)return i;let s=t.json,l=((s.extensions&&s.extensions[this.name]||{}).lights||[])[e],u,c=new we(16777215);l.color!==void 0&&c.setRGB(l.color[0],l.color[1],l.color[2],dn);let d=l.range!==void 0?l.range:0;switch(l.type){case"directional":u=new di(c),u.target.position.set(0,0,-1),u.add(u.target);break;case"point":u=new Io(c),u.distance=d;break;case"spot":u=new Ao(c),u.distance=d,l.spot=l.spot||{},l.spot.innerConeAngle=l.spot.innerConeAngle!==void 0?l.spot.innerConeAngle:0,l.spot.outerConeAngle=l.spot.outerConeAngle!==void 0?l.spot.outerConeAngle:Math.PI/4,u.angle=l.spot.outerConeAngle,u.penumbra=1-l.spot.innerConeAngle/l.spot.outerConeAngle,u.target.position.set(0,0,-1),u.add(u.target);break;default:throw new Error("THREE.GLTFLoader: Unexpected light type: "+l.type)}return u.position.set(0,0,0),ba(u,l),l.intensity!==void 0&&(u.intensity=l.intensity),u.name=t.createUniqueName(l.name||"light_"+e),i=Promise.resolve(u),t.cache.add(n,i),i}getDependency(e,t){if(e==="light")return this._loadLight(t)}createNodeAttachment(e){let t=this,n=this.parser,s=n.json.nodes[e],o=(s.extensions&&s.extensions[this.name]||{}).light;return o===void 0?null:this._loadLight(o).then(function(l){return n._getNodeRef(t.cache,o,l)})}},pm=class{constructor(){this.name=Xe.KHR_MATERIALS_UNLIT}getMaterialType(){return Gt}extendParams(e,t,n){let i=[];e.color=new we(1,1,1),e.opacity=1;let s=t.pbrMetallicRoughness;if(s){if(Array.isArray(s.baseColorFactor)){let r=s.baseColorFactor;e.color.setRGB(r[0],r[1],r[2],dn),e.opacity=r[3]}s.baseColorTexture!==void 0&&i.push(n.assignTexture(e,"map",s.baseColorTexture,vt))}return Promise.all(i)}},mm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_EMISSIVE_STRENGTH}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);return n===null||n.emissiveStrength!==void 0&&(t.emissiveIntensity=n.emissiveStrength),Promise.resolve()}},gm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_CLEARCOAT}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];if(n.clearcoatFactor!==void 0&&(t.clearcoat=n.clearcoatFactor),n.clearcoatTexture!==void 0&&i.push(this.parser.assignTexture(t,"clearcoatMap",n.clearcoatTexture)),n.clearcoatRoughnessFactor!==void 0&&(t.clearcoatRoughness=n.clearcoatRoughnessFactor),n.clearcoatRoughnessTexture!==void 0&&i.push(this.parser.assignTexture(t,"clearcoatRoughnessMap",n.clearcoatRoughnessTexture)),n.clearcoatNormalTexture!==void 0&&(i.push(this.parser.assignTexture(t,"clearcoatNormalMap",n.clearcoatNormalTexture)),n.clearcoatNormalTexture.scale!==void 0)){let s=n.clearcoatNormalTexture.scale;t.clearcoatNormalScale=new _e(s,s)}return Promise.all(i)}},xm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_DIFFUSE_ROUGHNESS}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];return t.diffuseRoughness=n.diffuseRoughnessFactor!==void 0?n.diffuseRoughnessFactor:0,n.diffuseRoughnessTexture!==void 0&&i.push(this.parser.assignTexture(t,"diffuseRoughnessMap",n.diffuseRoughnessTexture)),Promise.all(i)}},_m=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_DISPERSION}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);return n===null||(t.dispersion=n.dispersion!==void 0?n.dispersion:0),Promise.resolve()}},Sm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_IRIDESCENCE}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];return n.iridescenceFactor!==void 0&&(t.iridescence=n.iridescenceFactor),n.iridescenceTexture!==void 0&&i.push(this.parser.assignTexture(t,"iridescenceMap",n.iridescenceTexture)),n.iridescenceIor!==void 0&&(t.iridescenceIOR=n.iridescenceIor),n.iridescenceThicknessMinimum!==void 0&&(t.iridescenceThicknessMinimum=n.iridescenceThicknessMinimum),n.iridescenceThicknessMaximum!==void 0&&(t.iridescenceThicknessMaximum=n.iridescenceThicknessMaximum),n.iridescenceThicknessTexture!==void 0&&i.push(this.parser.assignTexture(t,"iridescenceThicknessMap",n.iridescenceThicknessTexture)),Promise.all(i)}},ym=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_SHEEN}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];if(t.sheenColor=new we(0,0,0),t.sheenRoughness=0,t.sheen=1,n.sheenColorFactor!==void 0){let s=n.sheenColorFactor;t.sheenColor.setRGB(s[0],s[1],s[2],dn)}return n.sheenRoughnessFactor!==void 0&&(t.sheenRoughness=n.sheenRoughnessFactor),n.sheenColorTexture!==void 0&&i.push(this.parser.assignTexture(t,"sheenColorMap",n.sheenColorTexture,vt)),n.sheenRoughnessTexture!==void 0&&i.push(this.parser.assignTexture(t,"sheenRoughnessMap",n.sheenRoughnessTexture)),Promise.all(i)}},vm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_TRANSMISSION}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];return n.transmissionFactor!==void 0&&(t.transmission=n.transmissionFactor),n.transmissionTexture!==void 0&&i.push(this.parser.assignTexture(t,"transmissionMap",n.transmissionTexture)),Promise.all(i)}},Mm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_VOLUME}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];t.thickness=n.thicknessFactor!==void 0?n.thicknessFactor:0,n.thicknessTexture!==void 0&&i.push(this.parser.assignTexture(t,"thicknessMap",n.thicknessTexture)),t.attenuationDistance=n.attenuationDistance||1/0;let s=n.attenuationColor||[1,1,1];return t.attenuationColor=new we().setRGB(s[0],s[1],s[2],dn),Promise.all(i)}},bm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_IOR}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);return n===null||(t.ior=n.ior!==void 0?n.ior:1.5,t.ior===0&&(t.ior=1e3)),Promise.resolve()}},Lm=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_SPECULAR}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];t.specularIntensity=n.specularFactor!==void 0?n.specularFactor:1,n.specularTexture!==void 0&&i.push(this.parser.assignTexture(t,"specularIntensityMap",n.specularTexture));let s=n.specularColorFactor||[1,1,1];return t.specularColor=new we().setRGB(s[0],s[1],s[2],dn),n.specularColorTexture!==void 0&&i.push(this.parser.assignTexture(t,"specularColorMap",n.specularColorTexture,vt)),Promise.all(i)}},Am=class{constructor(e){this.parser=e,this.name=Xe.EXT_MATERIALS_BUMP}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];return t.bumpScale=n.bumpFactor!==void 0?n.bumpFactor:1,n.bumpTexture!==void 0&&i.push(this.parser.assignTexture(t,"bumpMap",n.bumpTexture)),Promise.all(i)}},Im=class{constructor(e){this.parser=e,this.name=Xe.KHR_MATERIALS_ANISOTROPY}getMaterialType(e){return bt(this.parser,e,this.name)!==null?hn:null}extendMaterialParams(e,t){let n=bt(this.parser,e,this.name);if(n===null)return Promise.resolve();let i=[];return n.anisotropyStrength!==void 0&&(t.anisotropy=n.anisotropyStrength),n.anisotropyRotation!==void 0&&(t.anisotropyRotation=n.anisotropyRotation),n.anisotropyTexture!==void 0&&i.push(this.parser.assignTexture(t,"anisotropyMap",n.anisotropyTexture)),Promise.all(i)}},wm=class{constructor(e){this.parser=e,this.name=Xe.KHR_TEXTURE_BASISU}loadTexture(e){let t=this.parser,n=t.json,i=n.textures[e];if(!i.extensions||!i.extensions[this.name])return null;let s=i.extensions[this.name],r=t.options.ktx2Loader;if(!r){if(n.extensionsRequired&&n.extensionsRequired.indexOf(this.name)>=0)throw new Error("THREE.GLTFLoader: setKTX2Loader must be called before loading KTX2 textures");return null}return t.loadTextureImage(e,s.source,r)}},Tm=class{constructor(e){this.parser=e,this.name=Xe.EXT_TEXTURE_WEBP}loadTexture(e){let t=this.name,n=this.parser,i=n.json,s=i.textures[e];if(!s.extensions||!s.extensions[t])return null;let r=s.extensions[t],o=i.images[r.source],l=n.textureLoader;if(o.uri){let u=n.options.manager.getHandler(o.uri);u!==null&&(l=u)}return n.loadTextureImage(e,r.source,l)}},Cm=class{constructor(e){this.parser=e,this.name=Xe.EXT_TEXTURE_AVIF}loadTexture(e){let t=this.name,n=this.parser,i=n.json,s=i.textures[e];if(!s.extensions||!s.extensions[t])return null;let r=s.extensions[t],o=i.images[r.source],l=n.textureLoader;if(o.uri){let u=n.options.manager.getHandler(o.uri);u!==null&&(l=u)}return n.loadTextureImage(e,r.source,l)}},Qd=class{constructor(e,t){this.name=t,this.parser=e}loadBufferView(e){let t=this.parser.json,n=t.bufferViews[e];if(n.extensions&&n.extensions[this.name]){let i=n.extensions[this.name],s=this.parser.getDependency("buffer",i.buffer),r=this.parser.options.meshoptDecoder;if(!r||!r.supported){if(t.extensionsRequired&&t.extensionsRequired.indexOf(this.name)>=0)throw new Error("THREE.GLTFLoader: setMeshoptDecoder must be called before loading compressed files");return null}return s.then(function(o){let l=i.byteOffset||0,u=i.byteLength||0,c=i.count,d=i.byteStride,f=new Uint8Array(o,l,u);return r.decodeGltfBufferAsync?r.decodeGltfBufferAsync(c,d,f,i.mode,i.filter).then(function(h){return h.buffer}):r.ready.then(function(){let h=new ArrayBuffer(c*d);return r.decodeGltfBuffer(new Uint8Array(h),c,d,f,i.mode,i.filter),h})})}else return null}},Em=class{constructor(e){this.name=Xe.EXT_MESH_GPU_INSTANCING,this.parser=e}createNodeMesh(e){let t=this.parser.json,n=t.nodes[e];if(!n.extensions||!n.extensions[this.name]||n.mesh===void 0)return null;let i=t.meshes[n.mesh];for(let u of i.primitives)if(u.mode!==Gn.TRIANGLES&&u.mode!==Gn.TRIANGLE_STRIP&&u.mode!==Gn.TRIANGLE_FAN&&u.mode!==void 0)return null;let r=n.extensions[this.name].attributes,o=[],l={};for(let u in r)o.push(this.parser.getDependency("accessor",r[u]).then(c=>(l[u]=c,l[u])));return o.length<1?null:(o.push(this.parser.createNodeMesh(e)),Promise.all(o).then(u=>{let c=u.pop(),d=c.isGroup?c.children:[c],f=u[0].count,h=[];for(let m of d){let _=new Oe,g=new T,p=new yt,S=new T(1,1,1),I=new uo(m.geometry,m.material,f);for(let w=0;w<f;w++)l.TRANSLATION&&g.fromBufferAttribute(l.TRANSLATION,w),l.ROTATION&&p.fromBufferAttribute(l.ROTATION,w),l.SCALE&&S.fromBufferAttribute(l.SCALE,w),I.setMatrixAt(w,_.compose(g,p,S));let b=null;for(let w in l)if(w==="_COLOR_0"){let L=l[w];I.instanceColor=new Pa(L.array,L.itemSize,L.normalized)}else if(w!=="TRANSLATION"&&w!=="ROTATION"&&w!=="SCALE"){if(b===null){let x=I.geometry;b=new mt,b.name=x.name;for(let M in x.attributes)b.setAttribute(M,x.attributes[M]);for(let M in x.morphAttributes)b.morphAttributes[M]=x.morphAttributes[M];x.index!==null&&b.setIndex(x.index),b.morphTargetsRelative=x.morphTargetsRelative;for(let M of x.groups)b.addGroup(M.start,M.count,M.materialIndex);x.boundingBox!==null&&(b.boundingBox=x.boundingBox.clone()),x.boundingSphere!==null&&(b.boundingSphere=x.boundingSphere.clone()),b.drawRange.start=x.drawRange.start,b.drawRange.count=x.drawRange.count,b.userData=Object.assign({},x.userData),I.geometry=b}let L=l[w];b.setAttribute(w,new Pa(L.array,L.itemSize,L.normalized))}it.prototype.copy.call(I,m),this.parser.assignFinalMaterial(I),h.push(I)}return c.isGroup?(c.clear(),c.add(...h),c):h[0]}))}},$S="glTF",hl=12,YS={JSON:1313821514,BIN:5130562},Rm=class{constructor(e){this.name=Xe.KHR_BINARY_GLTF,this.content=null,this.body=null;let t=new DataView(e,0,hl),n=new TextDecoder;if(this.header={magic:n.decode(new Uint8Array(e.slice(0,4))),version:t.getUint32(4,!0),length:t.getUint32(8,!0)},this.header.magic!==$S)throw new Error("THREE.GLTFLoader: Unsupported glTF-Binary header.");if(this.header.version<2)throw new Error("THREE.GLTFLoader: Legacy binary file detected.");let i=this.header.length-hl,s=new DataView(e,hl),r=0;for(;r<i;){let o=s.getUint32(r,!0);r+=4;let l=s.getUint32(r,!0);if(r+=4,l===YS.JSON){let u=new Uint8Array(e,hl+r,o);this.content=n.decode(u)}else if(l===YS.BIN){let u=hl+r;this.body=e.slice(u,u+o)}r+=o}if(this.content===null)throw new Error("THREE.GLTFLoader: JSON content not found.")}},Pm=class{constructor(e,t){if(!t)throw new Error("THREE.GLTFLoader: No DRACOLoader instance provided.");this.name=Xe.KHR_DRACO_MESH_COMPRESSION,this.json=e,this.dracoLoader=t,this.dracoLoader.preload()}decodePrimitive(e,t){let n=this.json,i=this.dracoLoader,s=e.extensions[this.name].bufferView,r=e.extensions[this.name].attributes,o={},l={},u={};for(let c in r){let d=Nm[c]||c.toLowerCase();o[d]=r[c]}for(let c in e.attributes){let d=Nm[c]||c.toLowerCase();if(r[c]!==void 0){let f=n.accessors[e.attributes[c]],h=Pr[f.componentType];u[d]=h.name,l[d]=f.normalized===!0}}return t.getDependency("bufferView",s).then(function(c){return new Promise(function(d,f){i.decodeDracoFile(c,function(h){for(let m in h.attributes){let _=h.attributes[m],g=l[m];g!==void 0&&(_.normalized=g)}d(h)},o,u,dn,f)})})}},Dm=class{constructor(){this.name=Xe.KHR_TEXTURE_TRANSFORM}extendTexture(e,t){if((t.texCoord===void 0||t.texCoord===e.channel)&&t.offset===void 0&&t.rotation===void 0&&t.scale===void 0)return e;if(e=e.clone(),t.texCoord!==void 0&&(e.channel=t.texCoord),t.offset!==void 0&&e.offset.fromArray(t.offset),t.rotation!==void 0&&(e.rotation=t.rotation),t.scale!==void 0&&e.repeat.fromArray(t.scale),t.rotation!==void 0){let n=Math.cos(e.rotation),i=Math.sin(e.rotation);e.matrix.set(e.repeat.x*n,e.repeat.y*i,e.offset.x,-e.repeat.x*i,e.repeat.y*n,e.offset.y,0,0,1),e.matrixAutoUpdate=!1}return e.needsUpdate=!0,e}},Fm=class{constructor(){this.name=Xe.KHR_MESH_QUANTIZATION}},ef=class extends ha{constructor(e,t,n,i){super(e,t,n,i)}copySampleValue_(e){let t=this.resultBuffer,n=this.sampleValues,i=this.valueSize,s=e*i*3+i;for(let r=0;r!==i;r++)t[r]=n[s+r];return t}interpolate_(e,t,n,i){let s=this.resultBuffer,r=this.sampleValues,o=this.valueSize,l=o*2,u=o*3,c=i-t,d=(n-t)/c,f=d*d,h=f*d,m=e*u,_=m-u,g=-2*h+3*f,p=h-f,S=1-g,I=p-f+d;for(let b=0;b!==o;b++){let w=r[_+b+o],L=r[_+b+l]*c,x=r[m+b+o],M=r[m+b]*c;s[b]=S*w+I*L+g*x+p*M}return s}},kR=new yt,Om=class extends ef{interpolate_(e,t,n,i){let s=super.interpolate_(e,t,n,i);return kR.fromArray(s).normalize().toArray(s),s}},Gn={FLOAT:5126,FLOAT_MAT3:35675,FLOAT_MAT4:35676,FLOAT_VEC2:35664,FLOAT_VEC3:35665,FLOAT_VEC4:35666,LINEAR:9729,REPEAT:10497,SAMPLER_2D:35678,POINTS:0,LINES:1,LINE_LOOP:2,LINE_STRIP:3,TRIANGLES:4,TRIANGLE_STRIP:5,TRIANGLE_FAN:6,UNSIGNED_BYTE:5121,UNSIGNED_SHORT:5123},Pr={5120:Int8Array,5121:Uint8Array,5122:Int16Array,5123:Uint16Array,5125:Uint32Array,5126:Float32Array},KS={9728:ft,9729:zt,9984:hr,9985:rc,9986:Oo,9987:xa},ZS={33071:Fn,33648:Xs,10497:Qn},cm={SCALAR:1,VEC2:2,VEC3:3,VEC4:4,MAT2:4,MAT3:9,MAT4:16},Nm={POSITION:"position",NORMAL:"normal",TANGENT:"tangent",TEXCOORD_0:"uv",TEXCOORD_1:"uv1",TEXCOORD_2:"uv2",TEXCOORD_3:"uv3",COLOR_0:"color",WEIGHTS_0:"skinWeight",JOINTS_0:"skinIndex"},bi={scale:"scale",translation:"position",rotation:"quaternion",weights:"morphTargetInfluences"},HR={CUBICSPLINE:void 0,LINEAR:qi,STEP:Wi},dm={OPAQUE:"OPAQUE",MASK:"MASK",BLEND:"BLEND"};function zR(a){return a.DefaultMaterial===void 0&&(a.DefaultMaterial=new Ji({color:16777215,emissive:0,metalness:1,roughness:1,transparent:!1,depthTest:!0,side:ma})),a.DefaultMaterial}function hs(a,e,t){for(let n in t.extensions)a[n]===void 0&&(e.userData.gltfExtensions=e.userData.gltfExtensions||{},e.userData.gltfExtensions[n]=t.extensions[n])}function ba(a,e){e.extras!==void 0&&(typeof e.extras=="object"?Object.assign(a.userData,e.extras):console.warn("THREE.GLTFLoader: Ignoring primitive type .extras, "+e.extras))}function GR(a,e,t){let n=!1,i=!1,s=!1;for(let u=0,c=e.length;u<c;u++){let d=e[u];if(d.POSITION!==void 0&&(n=!0),d.NORMAL!==void 0&&(i=!0),d.COLOR_0!==void 0&&(s=!0),n&&i&&s)break}if(!n&&!i&&!s)return Promise.resolve(a);let r=[],o=[],l=[];for(let u=0,c=e.length;u<c;u++){let d=e[u];if(n){let f=d.POSITION!==void 0?t.getDependency("accessor",d.POSITION):a.attributes.position;r.push(f)}if(i){let f=d.NORMAL!==void 0?t.getDependency("accessor",d.NORMAL):a.attributes.normal;o.push(f)}if(s){let f=d.COLOR_0!==void 0?t.getDependency("accessor",d.COLOR_0):a.attributes.color;l.push(f)}}return Promise.all([Promise.all(r),Promise.all(o),Promise.all(l)]).then(function(u){let c=u[0],d=u[1],f=u[2];return n&&(a.morphAttributes.position=c),i&&(a.morphAttributes.normal=d),s&&(a.morphAttributes.color=f),a.morphTargetsRelative=!0,a})}function VR(a,e){if(a.updateMorphTargets(),e.weights!==void 0)for(let t=0,n=e.weights.length;t<n;t++)a.morphTargetInfluences[t]=e.weights[t];if(e.extras&&Array.isArray(e.extras.targetNames)){let t=e.extras.targetNames;if(a.morphTargetInfluences.length===t.length){a.morphTargetDictionary={};for(let n=0,i=t.length;n<i;n++)a.morphTargetDictionary[t[n]]=n}else console.warn("THREE.GLTFLoader: Invalid extras.targetNames length. Ignoring names.")}}function WR(a){let e,t=a.extensions&&a.extensions[Xe.KHR_DRACO_MESH_COMPRESSION];if(t?e="draco:"+t.bufferView+":"+t.indices+":"+fm(t.attributes):e=a.indices+":"+fm(a.attributes)+":"+a.mode,a.targets!==void 0)for(let n=0,i=a.targets.length;n<i;n++)e+=":"+fm(a.targets[n]);return e}function fm(a){let e="",t=Object.keys(a).sort();for(let n=0,i=t.length;n<i;n++)e+=t[n]+":"+a[t[n]]+";";return e}function Um(a){switch(a){case Int8Array:return 1/127;case Uint8Array:return 1/255;case Int16Array:return 1/32767;case Uint16Array:return 1/65535;default:throw new Error("THREE.GLTFLoader: Unsupported normalized accessor component type.")}}function qR(a){return a.search(/\.jpe?g($|\?)/i)>0||a.search(/^data\:image\/jpeg/)===0?"image/jpeg":a.search(/\.webp($|\?)/i)>0||a.search(/^data\:image\/webp/)===0?"image/webp":a.search(/\.ktx2($|\?)/i)>0||a.search(/^data\:image\/ktx2/)===0?"image/ktx2":"image/png"}var XR=new Oe,Bm=class{constructor(e={},t={}){this.json=e,this.extensions={},this.plugins={},this.options=t,this.cache=new BR,this.associations=new Map,this.primitiveCache={},this.nodeCache={},this.meshCache={refs:{},uses:{}},this.cameraCache={refs:{},uses:{}},this.lightCache={refs:{},uses:{}},this.sourceCache={},this.textureCache={},this.nodeNamesUsed=new Map;let n=!1,i=-1,s=!1,r=-1;if(typeof navigator<"u"&&typeof navigator.userAgent<"u"){let o=navigator.userAgent;n=/^((?!chrome|android).)*safari/i.test(o)===!0;let l=o.match(/Version\/(\d+)/);i=n&&l?parseInt(l[1],10):-1,s=o.indexOf("Firefox")>-1,r=s?o.match(/Firefox\/([0-9]+)\./)[1]:-1}typeof createImageBitmap>"u"||n&&i<17||s&&r<98?(this.textureLoader=new Mo(this.options.manager),this.textureLoader.setPriority(this.options.priority),this.textureLoader.setCache(this.options.cache)):(this.textureLoader=new wo(this.options.manager),this.textureLoader.setPriority(this.options.priority),this.textureLoader.setCache(this.options.cache)),this.textureLoader.setCrossOrigin(this.options.crossOrigin),this.textureLoader.setWithCredentials(this.options.withCredentials),this.textureLoader.setRequestHeader(this.options.requestHeader),this.fileLoader=new lr(this.options.manager),this.fileLoader.setPriority(this.options.priority),this.fileLoader.setCache(this.options.cache),this.fileLoader.setResponseType("arraybuffer"),(this.options.withCredentials||this.options.crossOrigin==="use-credentials")&&this.fileLoader.setWithCredentials(!0)}setExtensions(e){this.extensions=e}setPlugins(e){this.plugins=e}parse(e,t){let n=this,i=this.json,s=this.extensions;this.cache.removeAll(),this.nodeCache={},this._invokeAll(function(r){return r._markDefs&&r._markDefs()}),Promise.all(this._invokeAll(function(r){return r.beforeRoot&&r.beforeRoot()})).then(function(){return Promise.all([n.getDependencies("scene"),n.getDependencies("animation"),n.getDependencies("camera")])}).then(function(r){let o={scene:r[0][i.scene||0],scenes:r[0],animations:r[1],cameras:r[2],asset:i.asset,parser:n,userData:{}};return hs(s,o,i),ba(o,i),Promise.all(n._invokeAll(function(l){return l.afterRoot&&l.afterRoot(o)})).then(function(){for(let l of o.scenes)l.updateMatrixWorld();e(o)})}).catch(t)}_markDefs(){let e=this.json.nodes||[],t=this.json.skins||[],n=this.json.meshes||[];for(let i=0,s=t.length;i<s;i++){let r=t[i].joints;for(let o=0,l=r.length;o<l;o++)e[r[o]].isBone=!0}for(let i=0,s=e.length;i<s;i++){let r=e[i];r.mesh!==void 0&&(this._addNodeRef(this.meshCache,r.mesh),r.skin!==void 0&&(n[r.mesh].isSkinnedMesh=!0)),r.camera!==void 0&&this._addNodeRef(this.cameraCache,r.camera)}}_addNodeRef(e,t){t!==void 0&&(e.refs[t]===void 0&&(e.refs[t]=e.uses[t]=0),e.refs[t]++)}_getNodeRef(e,t,n){if(e.refs[t]<=1)return n;let i=n.clone(),s=(r,o)=>{let l=this.associations.get(r);l!=null&&this.associations.set(o,l);for(let[u,c]of r.children.entries())s(c,o.children[u])};return s(n,i),i.name+="_instance_"+e.uses[t]++,i}_invokeOne(e){let t=Object.values(this.plugins);t.push(this);for(let n=0;n<t.length;n++){let i=e(t[n]);if(i)return i}return null}_invokeAll(e){let t=Object.values(this.plugins);t.unshift(this);let n=[];for(let i=0;i<t.length;i++){let s=e(t[i]);s&&n.push(s)}return n}getDependency(e,t){let n=e+":"+t,i=this.cache.get(n);if(!i){switch(e){case"scene":i=this.loadScene(t);break;case"node":i=this._invokeOne(function(s){return s.loadNode&&s.loadNode(t)});break;case"mesh":i=this._invokeOne(function(s){return s.loadMesh&&s.loadMesh(t)});break;case"accessor":i=this.loadAccessor(t);break;case"bufferView":i=this._invokeOne(function(s){return s.loadBufferView&&s.loadBufferView(t)});break;case"buffer":i=this.loadBuffer(t);break;case"material":i=this._invokeOne(function(s){return s.loadMaterial&&s.loadMaterial(t)});break;case"texture":i=this._invokeOne(function(s){return s.loadTexture&&s.loadTexture(t)});break;case"skin":i=this.loadSkin(t);break;case"animation":i=this._invokeOne(function(s){return s.loadAnimation&&s.loadAnimation(t)});break;case"camera":i=this.loadCamera(t);break;default:if(i=this._invokeOne(function(s){return s!=this&&s.getDependency&&s.getDependency(e,t)}),!i)throw new Error("Unknown type: "+e);break}this.cache.add(n,i)}return i}getDependencies(e){let t=this.cache.get(e);if(!t){let n=this,i=this.json[e+(e==="mesh"?"es":"s")]||[];t=Promise.all(i.map(function(s,r){return n.getDependency(e,r)})),this.cache.add(e,t)}return t}loadBuffer(e){let t=this.json.buffers[e],n=this.fileLoader;if(t.type&&t.type!=="arraybuffer")throw new Error("THREE.GLTFLoader: "+t.type+" buffer type is not supported.");if(t.uri===void 0&&e===0)return Promise.resolve(this.extensions[Xe.KHR_BINARY_GLTF].body);let i=this.options;return new Promise(function(s,r){n.load(Ha.resolveURL(t.uri,i.path),s,void 0,function(){r(new Error('THREE.GLTFLoader: Failed to load buffer "'+t.uri+'".'))})})}loadBufferView(e){let t=this.json.bufferViews[e];return this.getDependency("buffer",t.buffer).then(function(n){let i=t.byteLength||0,s=t.byteOffset||0;return n.slice(s,s+i)})}loadAccessor(e){let t=this,n=this.json,i=this.json.accessors[e];if(i.bufferView===void 0&&i.sparse===void 0){let r=cm[i.type],o=Pr[i.componentType],l=i.normalized===!0,u=new o(i.count*r);return Promise.resolve(new Ut(u,r,l))}let s=[];return i.bufferView!==void 0?s.push(this.getDependency("bufferView",i.bufferView)):s.push(null),i.sparse!==void 0&&(s.push(this.getDependency("bufferView",i.sparse.indices.bufferView)),s.push(this.getDependency("bufferView",i.sparse.values.bufferView))),Promise.all(s).then(function(r){let o=r[0],l=cm[i.type],u=Pr[i.componentType],c=u.BYTES_PER_ELEMENT,d=c*l,f=i.byteOffset||0,h=i.bufferView!==void 0?n.bufferViews[i.bufferView].byteStride:void 0,m=i.normalized===!0,_,g;if(h&&h!==d){let p=Math.floor(f/h),S="InterleavedBuffer:"+i.bufferView+":"+i.componentType+":"+p+":"+i.count,I=t.cache.get(S);I||(_=new u(o,p*h,i.count*h/c),I=new Yi(_,h/c),t.cache.add(S,I)),g=new oi(I,l,f%h/c,m)}else o===null?_=new u(i.count*l):_=new u(o,f,i.count*l),g=new Ut(_,l,m);if(i.sparse!==void 0){let p=cm.SCALAR,S=Pr[i.sparse.indices.componentType],I=i.sparse.indices.byteOffset||0,b=i.sparse.values.byteOffset||0,w=new S(r[1],I,i.sparse.count*p),L=new u(r[2],b,i.sparse.count*l);o!==null&&(g=new Ut(g.array.slice(),g.itemSize,g.normalized)),g.normalized=!1;for(let x=0,M=w.length;x<M;x++){let F=w[x];if(g.setX(F,L[x*l]),l>=2&&g.setY(F,L[x*l+1]),l>=3&&g.setZ(F,L[x*l+2]),l>=4&&g.setW(F,L[x*l+3]),l>=5)throw new Error("THREE.GLTFLoader: Unsupported itemSize in sparse BufferAttribute.")}g.normalized=m}return g})}loadTexture(e){let t=this.json,n=this.options,s=t.textures[e].source,r=t.images[s],o=this.textureLoader;if(r.uri){let l=n.manager.getHandler(r.uri);l!==null&&(o=l)}return this.loadTextureImage(e,s,o)}loadTextureImage(e,t,n){let i=this,s=this.json,r=s.textures[e],o=s.images[t],l=(o.uri||o.bufferView)+":"+r.sampler;if(this.textureCache[l])return this.textureCache[l];let u=this.loadImageSource(t,n).then(function(c){c.flipY=!1,c.name=r.name||o.name||"",c.name===""&&typeof o.uri=="string"&&o.uri.startsWith("data:image/")===!1&&(c.name=o.uri);let f=(s.samplers||{})[r.sampler]||{};return c.magFilter=KS[f.magFilter]||zt,c.minFilter=KS[f.minFilter]||xa,c.wrapS=ZS[f.wrapS]||Qn,c.wrapT=ZS[f.wrapT]||Qn,c.generateMipmaps=!c.isCompressedTexture&&c.minFilter!==ft&&c.minFilter!==zt,i.associations.set(c,{textures:e}),c}).catch(function(){return null});return this.textureCache[l]=u,u}loadImageSource(e,t){let n=this,i=this.json,s=this.options;if(this.sourceCache[e]!==void 0)return this.sourceCache[e].then(f=>f.clone());let r=i.images[e],o=self.URL||self.webkitURL,l=r.uri||"",u=!1,c;if(t.isKTX2Loader===!0&&r.bufferView!==void 0)c=n.getDependency("bufferView",r.bufferView).then(function(f){return new Promise(function(h,m){t.parse(f,h,m)})});else{if(r.bufferView!==void 0)l=n.getDependency("bufferView",r.bufferView).then(function(f){u=!0;let h=new Blob([f],{type:r.mimeType});return l=o.createObjectURL(h),l});else if(r.uri===void 0)throw new Error("THREE.GLTFLoader: Image "+e+" is missing URI and bufferView");c=Promise.resolve(l).then(function(f){return new Promise(function(h,m){let _=h;t.isImageBitmapLoader===!0&&(_=function(g){let p=new Tt(g);p.needsUpdate=!0,h(p)}),t.load(Ha.resolveURL(f,s.path),_,void 0,m)})})}let d=c.then(function(f){return u===!0&&o.revokeObjectURL(l),ba(f,r),f.userData.mimeType=r.mimeType||qR(r.uri),f}).catch(function(f){throw console.error("THREE.GLTFLoader: Couldn't load texture",l),f});return this.sourceCache[e]=d,d}assignTexture(e,t,n,i){let s=this;return this.getDependency("texture",n.index).then(function(r){if(!r)return null;if(n.texCoord!==void 0&&n.texCoord>0&&(r=r.clone(),r.channel=n.texCoord),s.extensions[Xe.KHR_TEXTURE_TRANSFORM]){let o=n.extensions!==void 0?n.extensions[Xe.KHR_TEXTURE_TRANSFORM]:void 0;if(o){let l=s.associations.get(r);r=s.extensions[Xe.KHR_TEXTURE_TRANSFORM].extendTexture(r,o),s.associations.set(r,l)}}return i!==void 0&&(r.colorSpace=i),e[t]=r,r})}assignFinalMaterial(e){let t=e.geometry,n=e.material,i=t.attributes.tangent===void 0,s=t.attributes.color!==void 0,r=t.attributes.normal===void 0;if(e.isPoints){let o="PointsMaterial:"+n.uuid,l=this.cache.get(o);l||(l=new sr,sn.prototype.copy.call(l,n),l.color.copy(n.color),l.map=n.map,l.sizeAttenuation=!1,this.cache.add(o,l)),n=l}else if(e.isLine){let o="LineBasicMaterial:"+n.uuid,l=this.cache.get(o);l||(l=new ui,sn.prototype.copy.call(l,n),l.color.copy(n.color),l.map=n.map,this.cache.add(o,l)),n=l}if(i||s||r){let o="ClonedMaterial:"+n.uuid+":";i&&(o+="derivative-tangents:"),s&&(o+="vertex-colors:"),r&&(o+="flat-shading:");let l=this.cache.get(o);l||(l=n.clone(),s&&(l.vertexColors=!0),r&&(l.flatShading=!0),i&&(l.normalScale&&(l.normalScale.y*=-1),l.clearcoatNormalScale&&(l.clearcoatNormalScale.y*=-1)),this.cache.add(o,l),this.associations.set(l,this.associations.get(n))),n=l}e.material=n}getMaterialType(){return Ji}loadMaterial(e){let t=this,n=this.json,i=this.extensions,s=n.materials[e],r,o={},l=s.extensions||{},u=[];if(l[Xe.KHR_MATERIALS_UNLIT]){let d=i[Xe.KHR_MATERIALS_UNLIT];r=d.getMaterialType(),u.push(d.extendParams(o,s,t))}else{let d=s.pbrMetallicRoughness||{};if(o.color=new we(1,1,1),o.opacity=1,Array.isArray(d.baseColorFactor)){let f=d.baseColorFactor;o.color.setRGB(f[0],f[1],f[2],dn),o.opacity=f[3]}d.baseColorTexture!==void 0&&u.push(t.assignTexture(o,"map",d.baseColorTexture,vt)),o.metalness=d.metallicFactor!==void 0?d.metallicFactor:1,o.roughness=d.roughnessFactor!==void 0?d.roughnessFactor:1,d.metallicRoughnessTexture!==void 0&&(u.push(t.assignTexture(o,"metalnessMap",d.metallicRoughnessTexture)),u.push(t.assignTexture(o,"roughnessMap",d.metallicRoughnessTexture))),r=this._invokeOne(function(f){return f.getMaterialType&&f.getMaterialType(e)}),u.push(Promise.all(this._invokeAll(function(f){return f.extendMaterialParams&&f.extendMaterialParams(e,o)})))}s.doubleSided===!0&&(o.side=kn);let c=s.alphaMode||dm.OPAQUE;if(c===dm.BLEND?(o.transparent=!0,o.depthWrite=!1):(o.transparent=!1,c===dm.MASK&&(o.alphaTest=s.alphaCutoff!==void 0?s.alphaCutoff:.5)),s.normalTexture!==void 0&&r!==Gt&&(u.push(t.assignTexture(o,"normalMap",s.normalTexture)),o.normalScale=new _e(1,1),s.normalTexture.scale!==void 0)){let d=s.normalTexture.scale;o.normalScale.set(d,d)}if(s.occlusionTexture!==void 0&&r!==Gt&&(u.push(t.assignTexture(o,"aoMap",s.occlusionTexture)),s.occlusionTexture.strength!==void 0&&(o.aoMapIntensity=s.occlusionTexture.strength)),s.emissiveFactor!==void 0&&r!==Gt){let d=s.emissiveFactor;o.emissive=new we().setRGB(d[0],d[1],d[2],dn)}return s.emissiveTexture!==void 0&&r!==Gt&&u.push(t.assignTexture(o,"emissiveMap",s.emissiveTexture,vt)),Promise.all(u).then(function(){let d=new r(o);return s.name&&(d.name=s.name),ba(d,s),t.associations.set(d,{materials:e}),s.extensions&&hs(i,d,s),d})}createUniqueName(e){let t=lt.sanitizeNodeName(e||"");if(this.nodeNamesUsed.has(t)){let n=this.nodeNamesUsed.get(t)+1;return this.nodeNamesUsed.set(t,n),t+"_"+n}else return this.nodeNamesUsed.set(t,0),t}loadGeometries(e){let t=this,n=this.extensions,i=this.primitiveCache;function s(o){return n[Xe.KHR_DRACO_MESH_COMPRESSION].decodePrimitive(o,t).then(function(l){return JS(l,o,t)})}let r=[];for(let o=0,l=e.length;o<l;o++){let u=e[o],c=WR(u),d=i[c];if(d)r.push(d.promise);else{let f;u.extensions&&u.extensions[Xe.KHR_DRACO_MESH_COMPRESSION]?f=s(u):f=JS(new mt,u,t),u.mode===Gn.TRIANGLE_STRIP?f=f.then(h=>um(h,Go)):u.mode===Gn.TRIANGLE_FAN&&(f=f.then(h=>um(h,mr))),i[c]={primitive:u,promise:f},r.push(f)}}return Promise.all(r)}loadMesh(e){let t=this,n=this.json,i=this.extensions,s=n.meshes[e],r=s.primitives,o=[];for(let l=0,u=r.length;l<u;l++){let c=r[l].material===void 0?zR(this.cache):this.getDependency("material",r[l].material);o.push(c)}return o.push(t.loadGeometries(r)),Promise.all(o).then(async function(l){let u=l.slice(0,l.length-1),c=l[l.length-1],d=[];for(let h=0,m=c.length;h<m;h++){let _=c[h],g=r[h],p,S=u[h];if(g.mode===Gn.TRIANGLES||g.mode===Gn.TRIANGLE_STRIP||g.mode===Gn.TRIANGLE_FAN||g.mode===void 0){let I=s.isSkinnedMesh===!0,b=_.hasAttribute("skinIndex")&&_.hasAttribute("skinWeight");I&&b===!1&&console.warn("THREE.GLTFLoader: Missing skinIndex or skinWeight attributes. Skinning disabled."),p=I&&b?new oo(_,S):new ct(_,S),p.isSkinnedMesh===!0&&p.normalizeSkinWeights()}else if(g.mode===Gn.LINES)p=new co(_,S);else if(g.mode===Gn.LINE_STRIP)p=new Da(_,S);else if(g.mode===Gn.LINE_LOOP)p=new fo(_,S);else if(g.mode===Gn.POINTS)p=new ho(_,S);else throw new Error("THREE.GLTFLoader: Primitive mode unsupported: "+g.mode);Object.keys(p.geometry.morphAttributes).length>0&&VR(p,s),p.name=t.createUniqueName(s.name||"mesh_"+e),ba(p,s),g.extensions&&hs(i,p,g),t.assignFinalMaterial(p),d.push(p)}for(let h=0,m=d.length;h<m;h++)t.associations.set(d[h],{meshes:e,primitives:h});if(d.length===1)return s.extensions&&hs(i,d[0],s),d[0];let f=new ut;s.extensions&&hs(i,f,s),t.associations.set(f,{meshes:e});for(let h=0,m=d.length;h<m;h++)f.add(d[h]);return f})}loadCamera(e){let t,n=this.json.cameras[e],i=n[n.type];if(!i){console.warn("THREE.GLTFLoader: Missing camera parameters.");return}return n.type==="perspective"?t=new wt(Mt.radToDeg(i.yfov),i.aspectRatio||1,i.znear||1,i.zfar||2e6):n.type==="orthographic"&&(t=new ji(-i.xmag,i.xmag,i.ymag,-i.ymag,i.znear,i.zfar)),n.name&&(t.name=this.createUniqueName(n.name)),ba(t,n),Promise.resolve(t)}loadSkin(e){let t=this.json.skins[e],n=[];for(let i=0,s=t.joints.length;i<s;i++)n.push(this._loadNodeShallow(t.joints[i]));return t.inverseBindMatrices!==void 0?n.push(this.getDependency("accessor",t.inverseBindMatrices)):n.push(null),Promise.all(n).then(function(i){let s=i.pop(),r=i,o=[],l=[];for(let u=0,c=r.length;u<c;u++){let d=r[u];if(d){o.push(d);let f=new Oe;s!==null&&f.fromArray(s.array,u*16),l.push(f)}else console.warn('THREE.GLTFLoader: Joint "%s" could not be found.',t.joints[u])}return new lo(o,l)})}loadAnimation(e){let t=this.json,n=this,i=t.animations[e],s=i.name?i.name:"animation_"+e,r=[],o=[],l=[],u=[],c=[];for(let d=0,f=i.channels.length;d<f;d++){let h=i.channels[d],m=i.samplers[h.sampler],_=h.target,g=_.node,p=i.parameters!==void 0?i.parameters[m.input]:m.input,S=i.parameters!==void 0?i.parameters[m.output]:m.output;_.node!==void 0&&(r.push(this.getDependency("node",g)),o.push(this.getDependency("accessor",p)),l.push(this.getDependency("accessor",S)),u.push(m),c.push(_))}return Promise.all([Promise.all(r),Promise.all(o),Promise.all(l),Promise.all(u),Promise.all(c)]).then(function(d){let f=d[0],h=d[1],m=d[2],_=d[3],g=d[4],p=[];for(let I=0,b=f.length;I<b;I++){let w=f[I],L=h[I],x=m[I],M=_[I],F=g[I];if(w===void 0)continue;w.updateMatrix&&w.updateMatrix();let C=n._createAnimationTracks(w,L,x,M,F);if(C)for(let N=0;N<C.length;N++)p.push(C[N])}let S=new vo(s,void 0,p);return ba(S,i),S})}createNodeMesh(e){let t=this.json,n=this,i=t.nodes[e];return i.mesh===void 0?null:n.getDependency("mesh",i.mesh).then(function(s){let r=n._getNodeRef(n.meshCache,i.mesh,s);return i.weights!==void 0&&r.traverse(function(o){if(o.isMesh)for(let l=0,u=i.weights.length;l<u;l++)o.morphTargetInfluences[l]=i.weights[l]}),r})}loadNode(e){let t=this.json,n=this,i=t.nodes[e],s=n._loadNodeShallow(e),r=[],o=i.children||[];for(let u=0,c=o.length;u<c;u++)r.push(n.getDependency("node",o[u]));let l=i.skin===void 0?Promise.resolve(null):n.getDependency("skin",i.skin);return Promise.all([s,Promise.all(r),l]).then(function(u){let c=u[0],d=u[1],f=u[2];f!==null&&c.traverse(function(h){h.isSkinnedMesh&&h.bind(f,XR)});for(let h=0,m=d.length;h<m;h++)c.add(d[h]);if(c.userData.pivot!==void 0&&d.length>0){let h=c.userData.pivot,m=d[0];c.pivot=new T().fromArray(h),c.position.x-=h[0],c.position.y-=h[1],c.position.z-=h[2],m.position.set(0,0,0),delete c.userData.pivot}return c})}_loadNodeShallow(e){let t=this.json,n=this.extensions,i=this;if(this.nodeCache[e]!==void 0)return this.nodeCache[e];let s=t.nodes[e],r=s.name?i.createUniqueName(s.name):"",o=[],l=i._invokeOne(function(u){return u.createNodeMesh&&u.createNodeMesh(e)});return l&&o.push(l),s.camera!==void 0&&o.push(i.getDependency("camera",s.camera).then(function(u){return i._getNodeRef(i.cameraCache,s.camera,u)})),i._invokeAll(function(u){return u.createNodeAttachment&&u.createNodeAttachment(e)}).forEach(function(u){o.push(u)}),this.nodeCache[e]=Promise.all(o).then(function(u){let c;if(s.isBone===!0?c=new ar:u.length>1?c=new ut:u.length===1?c=u[0]:c=new it,c!==u[0])for(let d=0,f=u.length;d<f;d++)c.add(u[d]);if(s.name&&(c.userData.name=s.name,c.name=r),ba(c,s),s.extensions&&hs(n,c,s),s.matrix!==void 0){let d=new Oe;d.fromArray(s.matrix),c.applyMatrix4(d)}else s.translation!==void 0&&c.position.fromArray(s.translation),s.rotation!==void 0&&c.quaternion.fromArray(s.rotation),s.scale!==void 0&&c.scale.fromArray(s.scale);if(!i.associations.has(c))i.associations.set(c,{});else if(s.mesh!==void 0&&i.meshCache.refs[s.mesh]>1){let d=i.associations.get(c);i.associations.set(c,{...d})}return i.associations.get(c).nodes=e,c}),this.nodeCache[e]}loadScene(e){let t=this.extensions,n=this.json.scenes[e],i=this,s=new ut;n.name&&(s.name=i.createUniqueName(n.name)),ba(s,n),n.extensions&&hs(t,s,n);let r=n.nodes||[],o=[];for(let l=0,u=r.length;l<u;l++)o.push(i.getDependency("node",r[l]));return Promise.all(o).then(function(l){for(let c=0,d=l.length;c<d;c++){let f=l[c];f.parent!==null?s.add(qS(f)):s.add(f)}let u=c=>{let d=new Map;for(let[f,h]of i.associations)(f instanceof sn||f instanceof Tt)&&d.set(f,h);return c.traverse(f=>{let h=i.associations.get(f);h!=null&&d.set(f,h)}),d};return i.associations=u(s),s})}_createAnimationTracks(e,t,n,i,s){let r=[],o=e.name?e.name:e.uuid,l=[];function u(h){h.morphTargetInfluences&&l.push(h.name?h.name:h.uuid)}bi[s.path]===bi.weights?(u(e),e.isGroup&&e.children.forEach(u)):l.push(o);let c;switch(bi[s.path]){case bi.weights:c=Ua;break;case bi.rotation:c=Ba;break;case bi.translation:case bi.scale:c=ci;break;default:n.itemSize===1?c=Ua:c=ci;break}let d=i.interpolation!==void 0?HR[i.interpolation]:qi,f=this._getArrayFromAccessor(n);for(let h=0,m=l.length;h<m;h++){let _=new c(l[h]+"."+bi[s.path],t.array,f,d);i.interpolation==="CUBICSPLINE"&&this._createCubicSplineTrackInterpolant(_),r.push(_)}return r}_getArrayFromAccessor(e){let t=e.array;if(e.normalized){let n=Um(t.constructor),i=new Float32Array(t.length);for(let s=0,r=t.length;s<r;s++)i[s]=t[s]*n;t=i}return t}_createCubicSplineTrackInterpolant(e){e.createInterpolant=function(n){let i=this instanceof Ba?Om:ef;return new i(this.times,this.values,this.getValueSize()/3,n)},e.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline=!0}};function YR(a,e,t){let n=e.attributes,i=new fn;if(n.POSITION!==void 0){let o=t.json.accessors[n.POSITION],l=o.min,u=o.max;if(l!==void 0&&u!==void 0){if(i.set(new T(l[0],l[1],l[2]),new T(u[0],u[1],u[2])),o.normalized){let c=Um(Pr[o.componentType]);i.min.multiplyScalar(c),i.max.multiplyScalar(c)}}else{console.warn("THREE.GLTFLoader: Missing min/max properties for accessor POSITION.");return}}else return;let s=e.targets;if(s!==void 0){let o=new T,l=new T;for(let u=0,c=s.length;u<c;u++){let d=s[u];if(d.POSITION!==void 0){let f=t.json.accessors[d.POSITION],h=f.min,m=f.max;if(h!==void 0&&m!==void 0){if(l.setX(Math.max(Math.abs(h[0]),Math.abs(m[0]))),l.setY(Math.max(Math.abs(h[1]),Math.abs(m[1]))),l.setZ(Math.max(Math.abs(h[2]),Math.abs(m[2]))),f.normalized){let _=Um(Pr[f.componentType]);l.multiplyScalar(_)}o.max(l)}else console.warn("THREE.GLTFLoader: Missing min/max properties for accessor POSITION.")}}i.expandByVector(o)}a.boundingBox=i;let r=new an;i.getCenter(r.center),r.radius=i.min.distanceTo(i.max)/2,a.boundingSphere=r}function JS(a,e,t){let n=e.attributes,i=[];function s(r,o){return t.getDependency("accessor",r).then(function(l){a.setAttribute(o,l)})}for(let r in n){let o=Nm[r]||r.toLowerCase();o in a.attributes||i.push(s(n[r],o))}if(e.indices!==void 0&&!a.index){let r=t.getDependency("accessor",e.indices).then(function(o){a.setIndex(o)});i.push(r)}return qe.workingColorSpace!==dn&&"COLOR_0"in n&&console.warn(`THREE.GLTFLoader: Converting vertex colors from "srgb-linear" to "${qe.workingColorSpace}" not supported.`),ba(a,e),YR(a,e,t),Promise.all(i).then(function(){return e.targets!==void 0?GR(a,e.targets,t):a})}var tf=class a{bones;skeleton;currentPose;static fromWrist(e,t){let n=Id.map(s=>s.map(r=>e.getObjectByName(t+r)));return n.every(s=>s.every(Boolean)&&s.at(-1).userData.tip)?new a(e,n,t):void 0}constructor(e,t,n){let i=r=>r.getWorldPosition(new T),s=t.flatMap(r=>{let o=r.at(-1),l=i(o).add(new T().fromArray(o.userData.tip));return[...r.map(i),l]});this.bones=t.flat(),this.skeleton=new kd([i(e),...s].map(r=>r.toArray()),n)}setPose(e){if(e===this.currentPose)return;if(this.currentPose=e,!e)return this.bones.forEach(n=>n.quaternion.identity());let t=this.skeleton.computeRotations(e);this.bones.forEach((n,i)=>n.quaternion.fromArray(t[i]))}};var KR=1.5,ZR=8,jS=.1,JR=1,$R=["hands","hair"],ps=class a extends ut{bones;head;meshes;attachments;lod=new ro;restJoints;detailMeshes;faceRig;handRigs={};firstPersonView;isFirstPerson=!1;static async fromGlb(e){let{scene:t,parser:n}=await new jd().parseAsync(e,""),i=t.getObjectsByProperty("isSkinnedMesh",!0),s=i.find(({skeleton:u})=>u.bones.length===Mr)??i[0];QR(s,i);let r=i.filter(u=>u!==s),o=async(u,c)=>jR(u,await n.getDependency("accessor",c)),l=await o(s,n.json.meshes[JR].primitives[0].indices);for(let u of r.filter(({userData:c})=>c.coarseIndices!==void 0))l.add(await o(u,u.userData.coarseIndices)),s.add(u);return new a(s,l,r)}constructor(e,t,n){super(),this.meshes=[e,t],this.attachments=n,this.bones=e.skeleton.bones.slice(0,Mr),this.head=this.bones[Lr];for(let i of this.getAllMeshes())i.boundingSphere=new an(new T,KR),i.castShadow=!0,i.matrixAutoUpdate=!1;this.detailMeshes=this.getAllMeshes().filter(({name:i})=>$R.includes(i)),n.filter(i=>i.morphTargetInfluences).forEach(e1),this.lod.addLevel(e,0,jS),this.lod.addLevel(t,ZR,jS),this.add(this.bones[mn],this.lod),this.restJoints=this.bones.map(i=>i.getWorldPosition(new T).toArray()),this.faceRig=new Yd(this.head,[...this.meshes,...n]);for(let[i,s]of Vp.entries())this.handRigs[s]=tf.fromWrist(this.bones[a_[i]],s)}get firstPerson(){return this.isFirstPerson}set firstPerson(e){e&&(this.firstPersonView??=new Jd([this.meshes[0],...this.attachments],[this.bones[br],this.head,...this.faceRig.eyeBones])),this.isFirstPerson=e,this.firstPersonView?.setEnabled(e)}setDetailShadows(e){for(let t of this.detailMeshes)t.castShadow=e}setPose(e){this.bones[mn].position.fromArray(e.pelvis),this.bones.forEach((t,n)=>t.quaternion.fromArray(e.rotationsXyzw,4*n)),this.lod.position.fromArray(e.pelvis)}setHand(e,t){this.handRigs[e]?.setPose(t)}setFace(e){this.faceRig.blendShapes.setWeights(e)}setVisemes(e){this.faceRig.visemes.setWeights(e)}setGaze(e){this.faceRig.setGaze(e)}getEyePosition(e){let{eyeBones:t}=this.faceRig;e.setScalar(0);for(let{position:n}of t)e.addScaledVector(n,1/t.length);return this.head.localToWorld(e)}discard(){this.removeFromParent(),this.firstPersonView?.dispose();for(let{geometry:e,skeleton:t,material:n,customDepthMaterial:i}of this.getAllMeshes()){let s=Object.values(n).filter(r=>r instanceof Tt);for(let r of[e,t,n,i,...s])r?.dispose()}}getAllMeshes(){return[...this.meshes,...this.attachments,...this.meshes[1].children]}};function jR(a,e){let t=a.clone(!1);return t.geometry=Zd(a.geometry,e),t.geometry.morphAttributes={},t.morphTargetDictionary=t.morphTargetInfluences=void 0,t}function QR(a,e){for(let{skeleton:t}of e){let{bones:n,boneInverses:i}=a.skeleton;n.every((r,o)=>r===t.bones[o]&&i[o].equals(t.boneInverses[o]))&&(a.skeleton=t)}}function e1(a){a.renderOrder=1,a.material=a.material.clone(),a.customDepthMaterial=new or}var t1=3,n1=15,pl=class extends ut{room;avatars=new Map;voiceAnalyzers=new Map;firstPerson=!0;viewpoint;animationStates=new Map;clock=new _i;constructor(e){super(),this.room=e,e.on("avatar",t=>this.loadAvatar(t)),e.on("avatarRemoved",t=>this.removeAvatar(t)),e.on("leave",t=>this.removeAvatar(t)),e.on("close",()=>this.removeAllAvatars());for(let t of e.participants.values())this.loadAvatar(t)}update(e){let t=this.clock.advanceTo(e),n=this.getEyePositions(),i=[...n.keys()],s=i.filter(({speaking:o})=>o),r=this.viewpoint?.getWorldPosition(new T);for(let[o,[l,u]]of[...this.animationStates].entries()){let{animator:c,gazeTargetSelector:d}=u,{avatar:f}=c,h=r&&n.get(l)?.distanceTo(r),m=h!==void 0&&h>t1;f.visible=!0,f.firstPerson=this.firstPerson&&l===this.room.me;let _=f.firstPerson?0:void 0,g=Math.floor(e*n1+o/this.animationStates.size);(!m||g!==u.expressionPeriod)&&(u.expression=l.expressionAt(e,_),u.expressionPeriod=g);let p=d.update(t,l,i,s),S=this.voiceAnalyzers.get(l);S?.update(e),c.update({timeS:e,pose:l.poseAt(e,_),place:l.place,expression:u.expression,gazeTarget:p&&n.get(p),isDistant:m,isSpeaking:l.speaking,visemes:S?.visemes,voiceLevel:S?.level})}}seat(e,t){let[n,i,s,r]=this.room.me?.place??[0,0,0,0];e.position.set(n,i,s),e.rotation.set(0,r,0),t&&(e.position.add(new T().fromArray(t.position).applyQuaternion(e.quaternion)),e.quaternion.multiply(new yt().fromArray(t.orientationXyzw)))}getEyePositions(){let e=new Map,{me:t}=this.room;t&&this.viewpoint&&e.set(t,this.viewpoint.getWorldPosition(new T));for(let[n,{animator:i}]of this.animationStates)i.avatar.visible&&e.set(n,i.eyePosition);return e}async loadAvatar(e){let t=e.avatar;if(!t)return;let n=await ps.fromGlb(t.glb).catch(r=>{console.error(`the avatar of "${e.identity}" cannot be loaded`,r)}),i=!this.room.closed&&this.room.participants.get(e.identity)===e,s=t!==e.avatar;if(!i||s)return n?.discard();n?this.setAvatar(e,n):this.removeAvatar(e)}setAvatar(e,t){this.avatars.get(e)?.discard(),this.avatars.set(e,t),t.visible=!1,this.add(t);let n=this.animationStates.get(e)??{animator:new fs(t),gazeTargetSelector:new $d};n.animator.avatar=t,this.animationStates.set(e,n)}removeAvatar(e){this.avatars.get(e)?.discard(),this.avatars.delete(e),this.animationStates.delete(e)}removeAllAvatars(){for(let e of this.avatars.keys())this.removeAvatar(e)}};var a1=3,km=class extends Co{analyzer=new vi(this.context);element=Object.assign(new Audio,{muted:!0,autoplay:!0});track;setTrack(e){if(e===this.track)return;this.track&&this.disconnect(),this.track=e;let t=e?new MediaStream([e]):null;this.element.srcObject=t,t&&this.setMediaStreamSource(t),this.analyzer.setPlayedSource(t?this.source:void 0)}},ml=class extends ut{crowd;listener;sources=[];microphoneAnalyzer;constructor(e,t){super(),this.crowd=e,this.listener=t,this.microphoneAnalyzer=new vi(t.context),e.add(this),e.room.on("close",()=>this.releaseTracks())}update(){let{room:e,voiceAnalyzers:t}=this.crowd;if(!e.closed){t.clear();for(let[n,{track:i,speaker:s}]of e.voices.entries()){this.sources[n]??=this.createSource();let r=this.sources[n];r.setTrack(i),s&&t.set(s,r.analyzer);let o=s&&this.crowd.avatars.get(s);(o?.visible?o.head:this.listener).getWorldPosition(r.position),this.worldToLocal(r.position)}this.microphoneAnalyzer.setTrack(e.muted?null:e.microphone),e.me&&t.set(e.me,this.microphoneAnalyzer)}}releaseTracks(){for(let e of this.sources)e.setTrack(void 0);this.microphoneAnalyzer.setTrack(null)}createSource(){let e=new km(this.listener).setRefDistance(a1);return this.add(e),e}};function Dr(){return new URL(".",location.href).href}function ms(a){let e=a.charAt(0).toUpperCase()+a.slice(1);return/[.!?…]$/.test(e)?e:`${e}.`}var i1=["bad_token","not_granted"];function QS(a){let e=/[#&](ticket|token)=([\w.~-]+)/.exec(a);return e?{[e[1]]:e[2]}:void 0}function ey(a){return QS(a)??{token:a.replace(/[\s"']/g,"")}}function Hm(){let a=QS(location.hash);return history.replaceState(null,"",location.pathname+location.search),a}function gl(){return JSON.parse(sessionStorage.getItem(nf())??"null")??void 0}function ty(a){a.ticket&&a.ticket===gl()?.ticket||sessionStorage.setItem(nf(),JSON.stringify(a))}function ny(){sessionStorage.removeItem(nf())}async function ay(){let{ticket:a,token:e}=gl()??{};if(e||!a)return e??"";let t=await Cp(Dr(),a);return gl()?.ticket===a&&sessionStorage.setItem(nf(),JSON.stringify({ticket:a,token:t})),t}function iy(a){return a instanceof Ue&&i1.includes(a.code)}function nf(){return`egocast.credential:${location.pathname}`}async function af(a,e){if(!navigator.mediaDevices)throw new Error(`the ${a} requires a page on HTTPS or localhost`);try{return(await navigator.mediaDevices.getUserMedia(e)).getTracks()[0]}catch(t){let n={NotAllowedError:`the ${a} is blocked; allow it in the browser's site settings, and try again`,NotFoundError:`no ${a} was found; connect one, and try again`,NotReadableError:`the ${a} could not be started; close other programs that use it, and try again`},{name:i,message:s}=t;throw new Error(n[i]??`the ${a} could not be opened: ${s}`,{cause:t})}}var sf=class{analyzer;devices=[];currentTrack;onEnded;requestCount=0;constructor(e,t){this.analyzer=new vi(e),this.onEnded=t}get track(){return this.currentTrack?.readyState==="live"?this.currentTrack:void 0}async open(e){this.close();let t=this.requestCount,n=await af("microphone",{audio:e?{deviceId:{exact:e}}:!0});if(t!==this.requestCount)return n.stop();this.currentTrack=n,this.analyzer.setTrack(n),n.addEventListener("ended",this.onEnded);let i=await navigator.mediaDevices.enumerateDevices();this.devices=i.filter(({kind:s})=>s==="audioinput")}close(){this.requestCount++,this.currentTrack?.stop(),this.analyzer.setTrack(null)}};var rf=class{status;catalog;glb;activity;outcome;loadError="";isNewSelfie=!1;appearance;isRefreshing=!1;revision=0;pendingEdits=new Map;lastOperation=Promise.resolve();api;onChange;constructor(e,t){this.api=e,this.onChange=t}getFieldValue(e){let t=(n,i)=>n?.[i];return this.pendingEdits.get(e)??e.split(".").reduce(t,this.appearance)}async refresh(){this.isRefreshing||this.activity||(this.isRefreshing=!0,await this.loadState(),this.isRefreshing=!1,this.onChange())}setFieldValue(e,t){return this.pendingEdits.set(e,t),this.onChange(),this.enqueueOperation("Updating your avatar\u2026",async()=>{if(this.pendingEdits.get(e)!==t)return;let n=e.split(".").reduceRight((i,s)=>({[s]:i}),t);try{this.appearance=await this.api.updateAppearance(n)}finally{this.pendingEdits.get(e)===t&&this.pendingEdits.delete(e)}})}resetEdits(){let e=Object.fromEntries(Object.keys(this.status?.edits??{}).map(t=>[t,null]));return this.enqueueOperation("Updating your avatar\u2026",()=>this.api.updateAppearance(e),"Your edits are undone.")}uploadPhoto(e){let t=()=>this.api.uploadPhoto(e,void 0,this.createUploadOptions("Building your avatar\u2026"));return this.enqueueOperation("Uploading\u2026",t,"Your avatar is ready.")}async uploadSelfie(e){await this.uploadPhoto(e),this.isNewSelfie=this.outcome?.isError===!1,this.onChange()}uploadFile(e){let t=()=>this.api.uploadAvatarFile(e,this.createUploadOptions("Converting your avatar\u2026"));return this.enqueueOperation("Uploading\u2026",t,"Your avatar is ready.")}requestRebuild(){return this.enqueueOperation("Requesting a rebuild\u2026",()=>this.api.rebuildAvatar(),"Your headset's cameras will capture a new avatar when they next send video.")}setHidden(e){let t=e?"Others now see a placeholder.":"Others now see your avatar.";return this.enqueueOperation("Updating your avatar\u2026",()=>this.api.showPlaceholder(e),t)}deleteAvatar(){return this.enqueueOperation("Deleting your avatar\u2026",()=>this.api.deleteAvatar(),"Your avatar is deleted.")}createUploadOptions(e){return{onProgress:t=>{this.activity=t<1?{label:"Uploading\u2026",fraction:t}:{label:e},this.onChange()}}}enqueueOperation(e,t,n=""){return this.lastOperation=this.lastOperation.then(async()=>{this.revision++,this.activity={label:e},this.outcome=void 0,this.isNewSelfie=!1,this.onChange();try{await t(),await this.loadState(),n&&(this.outcome={text:n,isError:!1})}catch(i){this.outcome={text:ms(i.message),isError:!0}}this.activity=void 0,this.onChange()}),this.lastOperation}async loadState(){let{api:e,revision:t}=this;try{this.catalog??=await e.getCatalog();let n=await e.getAppearance();if(t!==this.revision)return;this.appearance=n;let i=await e.getAvatarStatus(),s=i.visible_hash===this.status?.visible_hash?this.glb:await e.downloadOwnAvatar();if(t!==this.revision)return;this.status=i,this.glb=s,this.loadError=""}catch(n){t===this.revision&&(this.loadError=`Your avatar could not be loaded: ${n.message}.`)}}};var s1=20,r1=2,o1=10,sy="egocast.name",of="egocast.joined",ry="your microphone was disconnected or blocked, so nobody hears you; unmute to try again",l1={host:"a host removed you from the meeting; you need a new link to return",operator:"an operator removed you from the meeting; you need a new link to return",room_ended:"a host ended the meeting"},lf=class{phase="signIn";claims;room;ownAvatar;microphone;exitMessage="";outageText="";callbacks;token="";lastToast={text:"",timeS:0};credentialScope=new AbortController;constructor(e,t){this.callbacks=t,this.microphone=new sf(e,()=>this.showToast(ry))}get chosenName(){return sessionStorage.getItem(sy)??""}set chosenName(e){sessionStorage.setItem(sy,e)}get toast(){return st()-this.lastToast.timeS<o1?this.lastToast.text:""}get isMuted(){return this.room?.muted??!this.microphone.track}get hasBody(){return!!this.room?.connected&&this.hasRole("avatar")}hasRole(e){return this.claims?.roles.includes(e)??!1}signIn(e,t=!1){this.resetState(""),ty(e),t&&sessionStorage.setItem(of,"true"),this.resume()}async resume(){if(!gl())return;let{signal:e}=this.credentialScope;for(this.setPhase("loading");!e.aborted;)try{let t=await ay(),n=await new rs(Dr(),t).requestJson("GET","token");e.aborted||this.acceptToken(t,n);return}catch(t){if(e.aborted)return;if(!xi(t))return this.signOut(t.message);this.setOutageText("The server cannot be reached. Retrying\u2026"),await ss(r1)}}joinRoom(){let e=new Er(Dr(),this.token,{voice:!0,avatar:this.hasRole("avatar"),name:this.chosenName.trim()||void 0,timeoutS:s1});this.room=e,this.exitMessage="",sessionStorage.setItem(of,"true"),this.addRoomListeners(e),this.callbacks.onRoomChange(e),this.setPhase("meeting"),this.runAction(()=>e.setMicrophone(this.microphone.track??null)),e.connect({retry:!0}).then(()=>this.setOutageText(""),()=>{})}leaveRoom(e="you left the meeting"){this.closeRoom(e),this.setPhase("lobby")}async toggleMicrophone(){if(!this.isMuted)return this.room?this.room.setMuted(!0):this.microphone.close();this.microphone.track||await this.microphone.open(),this.showToast(""),await this.room?.setMicrophone(this.microphone.track??null),await this.room?.setMuted(!1)}async runAction(e){try{await e(),this.callbacks.onChange()}catch(t){this.showToast(t.message)}}showToast(e){this.lastToast={text:e&&ms(e),timeS:st()},this.callbacks.onChange()}acceptToken(e,t){this.token=e,this.claims=t,this.outageText="",this.hasRole("avatar")&&(this.ownAvatar=new rf(new Er(Dr(),e),this.callbacks.onChange)),sessionStorage.getItem(of)?this.joinRoom():this.setPhase("lobby")}addRoomListeners(e){let t;e.on("error",({message:n})=>this.showToast(n)),e.on("mutedByHost",()=>this.showToast("a host muted you")),e.on("microphoneEnded",()=>this.showToast(ry)),e.on("reconnected",()=>this.setOutageText("")),e.on("reconnecting",({message:n})=>{e.me?this.setOutageText("Connection lost. Nobody can see or hear you. Reconnecting\u2026"):this.setOutageText(`Could not join: ${n}. Retrying\u2026`)}),e.on("removed",n=>t=l1[n]),e.on("close",n=>{if(!n||e!==this.room)return;let i=t??n.message;iy(n)?this.signOut(i):this.leaveRoom(i)})}closeRoom(e){this.room?.close(),this.room=void 0,this.microphone.close(),this.outageText="",this.lastToast.text="",this.exitMessage=e&&ms(e),sessionStorage.removeItem(of),this.callbacks.onRoomChange(void 0)}resetState(e){this.closeRoom(e),this.credentialScope.abort(),this.credentialScope=new AbortController,this.claims=void 0,this.ownAvatar=void 0}signOut(e){this.resetState(e),ny(),this.setPhase("signIn")}setOutageText(e){this.outageText=e,this.callbacks.onChange()}setPhase(e){this.phase=e,this.callbacks.onChange()}};var u1=.012,c1=new _o(.4,.45,48).rotateX(-Math.PI/2).translate(0,u1,0),d1={speaker:new Gt({color:1226107}),destination:new Gt({color:2898486,transparent:!0,opacity:.55})},Li=class extends ct{constructor(e){super(c1,d1[e]),this.visible=!1}setPoint(e){this.visible=!!e,e&&this.position.copy(e)}};var wn=new T(0,0,-1.25),Rt=11,Tn=3.4,zm=1.3,f1=.9,h1=200,p1=.3,m1=Math.PI*(3-Math.sqrt(5)),uf=Rt/2-zm-.2,g1=new T(-uf,0,-uf).add(wn),x1=new T(uf,0,uf).add(wn);function gs(a){return a.clone().clamp(g1,x1)}function oy(a,e){let t=Array.from({length:h1},(i,s)=>{let r=p1*Math.sqrt(s+1);return gs(new T().setFromCylindricalCoords(r,s*m1,0).add(a))}),n=i=>e.every(s=>s.distanceTo(i)>=f1);return[a,...t].find(n)??a}var _1=6,S1=300,y1=.7,v1=.5,M1={KeyS:0,KeyD:Math.PI/2,KeyW:Math.PI,KeyA:-Math.PI/2},cf=class{sceneView;session;destinationRing=new Li("destination");pressPosition=new _e;avoidedParticipants=new WeakSet;hasDragged=!1;pendingMoveTimer;constructor(e,t){this.sceneView=e,this.session=t,e.meetingGroup.add(this.destinationRing);let n=e.renderer.domElement;n.addEventListener("pointerdown",i=>this.handlePointerDown(i)),n.addEventListener("pointermove",i=>this.handlePointerMove(i)),n.addEventListener("pointerleave",()=>this.destinationRing.setPoint(void 0)),n.addEventListener("click",i=>this.handleClick(i)),n.addEventListener("dblclick",()=>e.cameraController.startAutoFraming()),n.addEventListener("keydown",i=>this.handleKeyDown(i))}avoidReplayedParticipants(){let{room:e,hasBody:t}=this.session;if(!e?.me||!t)return;let n=this.listOtherBodies(),i=n.filter(({playback:o,poses:l})=>o&&l.latest);if(i.every(o=>this.avoidedParticipants.has(o)))return;for(let o of i)this.avoidedParticipants.add(o);let s=new T().fromArray(e.me.place),r=oy(s,n.map(ly));r.equals(s)||this.moveUser(r)}get canMove(){return this.session.hasBody&&this.sceneView.meetingGroup.visible}handlePointerDown({clientX:e,clientY:t,isPrimary:n}){clearTimeout(this.pendingMoveTimer),this.pressPosition.set(e,t),this.hasDragged=!n}handlePointerMove(e){let t=this.pressPosition.distanceTo({x:e.clientX,y:e.clientY});e.buttons&&t>_1&&(this.hasDragged=!0,this.sceneView.cameraController.stopAutoFraming()),this.destinationRing.setPoint(e.buttons?void 0:this.findDestination(e))}handleClick(e){let t=this.findDestination(e);!t||this.hasDragged||e.detail>1||(this.pendingMoveTimer=setTimeout(()=>this.moveUser(t),S1))}handleKeyDown(e){let t=M1[e.code];if(t===void 0||!this.canMove||e.repeat||e.ctrlKey||e.metaKey)return;let n=this.sceneView.cameraController.orbitControls.getAzimuthalAngle(),i=new T().setFromCylindricalCoords(v1,n+t,0);this.moveUser(gs(i.add(new T().fromArray(this.session.room.me.place))))}findDestination(e){let t=this.canMove&&this.sceneView.findFloorPoint(e);if(!t)return;let n=gs(t);return n.distanceTo(t)<y1?n:void 0}moveUser(e){let{room:t}=this.session,n=this.listOtherBodies(),i=n.length?new T:wn.clone();for(let o of n)i.addScaledVector(ly(o),1/n.length);let s=Math.atan2(e.x-i.x,e.z-i.z),r=[e.x,0,e.z,s];this.session.runAction(()=>t?.moveTo(r))}listOtherBodies(){let{room:e}=this.session;return[...e?.participants.values()??[]].filter(t=>t!==e?.me&&t.member.avatar_hash)}};function ly({poses:a,place:e}){return new T().fromArray(a.latest?.pelvis??e).setY(0)}function uy(a,e,t=[]){let n=[];for(let i of a){let s=Math.max(3,Math.min(i.left,e-i.width-3)),r=Math.max(i.top,0),o=Math.max(r-2.5*(i.height+3),0),l={...i,left:s,top:r};for(;l;){let u=l,c=[...n,...t].find(f=>f&&b1(u,f));if(!c)break;let d=c.top-u.height-3;l=d>=o?{...u,top:d}:void 0}n.push(l)}return n}function b1(a,e){return a.left<e.left+e.width+3&&e.left<a.left+a.width+3&&a.top<e.top+e.height&&e.top<a.top+a.height}var L1=.2,A1=6,cy=22,df=class{element=Object.assign(document.createElement("div"),{id:"tags",ariaHidden:"true"});sceneView;markers=new Map;constructor(e){this.sceneView=e,document.fonts.addEventListener("loadingdone",()=>this.markers.forEach(t=>t.tagWidthPx=0))}update(e){let t=new Map([...e?.avatars??[]].filter(([,o])=>o.visible));for(let o of this.markers.keys())t.has(o)||this.removeMarker(o);if(this.element.hidden=!this.sceneView.meetingGroup.visible,!e||this.element.hidden)return;let n=[];for(let[o,l]of t){let u=this.markers.get(o)??this.addMarker(o),c=o.speaking&&e.room.connected,[,d]=o.place;u.speakingRing.setPoint(c?l.bones[mn].position.clone().setY(d):void 0),u.tag.classList.toggle("speaking",c),u.tag.classList.toggle("local",o===e.room.me),I1(u,o===e.room.me?`${o.name} (you)`:o.name);let f=this.projectBoxes(l,u.tagWidthPx);f?n.push({element:u.tag,isSpeaking:c,...f}):u.tag.style.visibility="hidden"}n.sort((o,l)=>Number(l.isSpeaking)-Number(o.isSpeaking)||l.tagBox.top-o.tagBox.top);let i=n.map(({tagBox:o})=>o),s=n.map(({headBox:o})=>o),r=uy(i,this.sceneView.canvasSize.width,s);n.forEach(({element:o,tagBox:l},u)=>w1(o,r[u],l))}projectBoxes(e,t){let n=new T().setFromMatrixPosition(e.head.matrixWorld),i=this.sceneView.projectToCanvas(n),s=this.sceneView.projectToCanvas(n.setY(n.y+L1));if(!i||!s)return;let r=i.distanceTo(s),o=s.y-A1-cy;return{headBox:{left:s.x-r/2,top:s.y,width:r,height:r},tagBox:{left:s.x-t/2,top:o,width:t,height:cy}}}addMarker(e){let t=Object.assign(document.createElement("div"),{className:"tag",dir:"auto"}),n={tag:t,tagWidthPx:0,speakingRing:new Li("speaker")};return this.element.append(t),this.sceneView.meetingGroup.add(n.speakingRing),this.markers.set(e,n),n}removeMarker(e){let{tag:t,speakingRing:n}=this.markers.get(e);t.remove(),n.removeFromParent(),this.markers.delete(e)}};function I1(a,e){a.tag.textContent===e&&a.tagWidthPx||(a.tag.textContent=e,a.tag.title=e,a.tagWidthPx=a.tag.offsetWidth)}function w1({style:a},e,t){a.visibility=e?"visible":"hidden",e&&(a.translate=`${Math.round(e.left)}px ${Math.round(e.top)}px`,a.setProperty("--leader-left",`${Math.round(t.left+t.width/2-e.left)}px`),a.setProperty("--leader-height",`${Math.round(Math.max(t.top-e.top,0))}px`))}var dy={type:"change"},Vm={type:"start"},hy={type:"end"},ff=new Un,fy=new jt,T1=Math.cos(70*Mt.DEG2RAD),Xt=new T,vn=2*Math.PI,tt={NONE:-1,ROTATE:0,DOLLY:1,PAN:2,TOUCH_ROTATE:3,TOUCH_PAN:4,TOUCH_DOLLY_PAN:5,TOUCH_DOLLY_ROTATE:6},Gm=1e-6,hf=class extends Ro{constructor(e,t=null){super(e,t),this.state=tt.NONE,this.target=new T,this.cursor=new T,this.minDistance=0,this.maxDistance=1/0,this.minZoom=0,this.maxZoom=1/0,this.minTargetRadius=0,this.maxTargetRadius=1/0,this.minPolarAngle=0,this.maxPolarAngle=Math.PI,this.minAzimuthAngle=-1/0,this.maxAzimuthAngle=1/0,this.enableDamping=!1,this.dampingFactor=.05,this.enableZoom=!0,this.zoomSpeed=1,this.enableRotate=!0,this.rotateSpeed=1,this.keyRotateSpeed=1,this.enablePan=!0,this.panSpeed=1,this.screenSpacePanning=!0,this.keyPanSpeed=7,this.zoomToCursor=!1,this.autoRotate=!1,this.autoRotateSpeed=2,this.keys={LEFT:"ArrowLeft",UP:"ArrowUp",RIGHT:"ArrowRight",BOTTOM:"ArrowDown"},this.mouseButtons={LEFT:fi.ROTATE,MIDDLE:fi.DOLLY,RIGHT:fi.PAN},this.touches={ONE:hi.ROTATE,TWO:hi.DOLLY_PAN},this.target0=this.target.clone(),this.position0=this.object.position.clone(),this.zoom0=this.object.zoom,this._cursorStyle="",this._domElementKeyEvents=null,this._lastPosition=new T,this._lastQuaternion=new yt,this._lastTargetPosition=new T,this._quat=new yt().setFromUnitVectors(e.up,new T(0,1,0)),this._quatInverse=this._quat.clone().invert(),this._spherical=new za,this._sphericalDelta=new za,this._scale=1,this._panOffset=new T,this._rotateStart=new _e,this._rotateEnd=new _e,this._rotateDelta=new _e,this._panStart=new _e,this._panEnd=new _e,this._panDelta=new _e,this._dollyStart=new _e,this._dollyEnd=new _e,this._dollyDelta=new _e,this._dollyDirection=new T,this._mouse=new _e,this._performCursorZoom=!1,this._pointers=[],this._pointerPositions={},this._controlActive=!1,this._onPointerMove=E1.bind(this),this._onPointerDown=C1.bind(this),this._onPointerUp=R1.bind(this),this._onContextMenu=B1.bind(this),this._onMouseWheel=F1.bind(this),this._onKeyDown=O1.bind(this),this._onTouchStart=N1.bind(this),this._onTouchMove=U1.bind(this),this._onMouseDown=P1.bind(this),this._onMouseMove=D1.bind(this),this._interceptControlDown=k1.bind(this),this._interceptControlUp=H1.bind(this),this.domElement!==null&&this.connect(this.domElement),this.update()}set cursorStyle(e){this._cursorStyle=e,e==="grab"?this.domElement.style.cursor="grab":this.domElement.style.cursor=""}get cursorStyle(){return this._cursorStyle}connect(e){super.connect(e),this.domElement.addEventListener("pointerdown",this._onPointerDown),this.domElement.addEventListener("pointercancel",this._onPointerUp),this.domElement.addEventListener("contextmenu",this._onContextMenu),this.domElement.addEventListener("wheel",this._onMouseWheel,{passive:!1}),this.domElement.ownerDocument.addEventListener("keydown",this._interceptControlDown,{passive:!0,capture:!0}),this.domElement.style.touchAction="none"}disconnect(){this.state=tt.NONE,this.domElement.removeEventListener("pointerdown",this._onPointerDown),this.domElement.ownerDocument.removeEventListener("pointermove",this._onPointerMove),this.domElement.ownerDocument.removeEventListener("pointerup",this._onPointerUp),this.domElement.removeEventListener("pointercancel",this._onPointerUp),this.domElement.removeEventListener("wheel",this._onMouseWheel),this.domElement.removeEventListener("contextmenu",this._onContextMenu),this.stopListenToKeyEvents(),this.domElement.ownerDocument.removeEventListener("keydown",this._interceptControlDown,{capture:!0}),this.domElement.ownerDocument.removeEventListener("keyup",this._interceptControlUp,{capture:!0}),this._controlActive=!1,this._pointers.length=0,this._pointerPositions={},this.domElement.style.touchAction="",this._cursorStyle==="grab"&&(this.domElement.style.cursor="")}dispose(){this.disconnect()}getPolarAngle(){return this._spherical.phi}getAzimuthalAngle(){return this._spherical.theta}getDistance(){return this.object.position.distanceTo(this.target)}listenToKeyEvents(e){e.addEventListener("keydown",this._onKeyDown),this._domElementKeyEvents=e}stopListenToKeyEvents(){this._domElementKeyEvents!==null&&(this._domElementKeyEvents.removeEventListener("keydown",this._onKeyDown),this._domElementKeyEvents=null)}saveState(){this.target0.copy(this.target),this.position0.copy(this.object.position),this.zoom0=this.object.zoom}reset(){this.target.copy(this.target0),this.object.position.copy(this.position0),this.object.zoom=this.zoom0,this._sphericalDelta.set(0,0,0),this._panOffset.set(0,0,0),this.object.updateProjectionMatrix(),this.dispatchEvent(dy),this.update(),this.state=tt.NONE}pan(e,t){this._pan(e,t),this.update()}dollyIn(e){this._dollyIn(e),this.update()}dollyOut(e){this._dollyOut(e),this.update()}rotateLeft(e){this._rotateLeft(e),this.update()}rotateUp(e){this._rotateUp(e),this.update()}update(e=null){let t=this.object.position;Xt.copy(t).sub(this.target),Xt.applyQuaternion(this._quat),this._spherical.setFromVector3(Xt),this.autoRotate&&this.state===tt.NONE&&this._rotateLeft(this._getAutoRotationAngle(e)),this.enableDamping?(this._spherical.theta+=this._sphericalDelta.theta*this.dampingFactor,this._spherical.phi+=this._sphericalDelta.phi*this.dampingFactor):(this._spherical.theta+=this._sphericalDelta.theta,this._spherical.phi+=this._sphericalDelta.phi);let n=this.minAzimuthAngle,i=this.maxAzimuthAngle;isFinite(n)&&isFinite(i)&&(n<-Math.PI?n+=vn:n>Math.PI&&(n-=vn),i<-Math.PI?i+=vn:i>Math.PI&&(i-=vn),n<=i?this._spherical.theta=Math.max(n,Math.min(i,this._spherical.theta)):this._spherical.theta=this._spherical.theta>(n+i)/2?Math.max(n,this._spherical.theta):Math.min(i,this._spherical.theta)),this._spherical.phi=Math.max(this.minPolarAngle,Math.min(this.maxPolarAngle,this._spherical.phi)),this._spherical.makeSafe(),this.enableDamping===!0?this.target.addScaledVector(this._panOffset,this.dampingFactor):this.target.add(this._panOffset),this.target.sub(this.cursor),this.target.clampLength(this.minTargetRadius,this.maxTargetRadius),this.target.add(this.cursor);let s=!1;if(this.zoomToCursor&&this._performCursorZoom||this.object.isOrthographicCamera)this._spherical.radius=this._clampDistance(this._spherical.radius);else{let r=this._spherical.radius;this._spherical.radius=this._clampDistance(this._spherical.radius*this._scale),s=r!=this._spherical.radius}if(Xt.setFromSpherical(this._spherical),Xt.applyQuaternion(this._quatInverse),t.copy(this.target).add(Xt),this.object.lookAt(this.target),this.enableDamping===!0?(this._sphericalDelta.theta*=1-this.dampingFactor,this._sphericalDelta.phi*=1-this.dampingFactor,this._panOffset.multiplyScalar(1-this.dampingFactor)):(this._sphericalDelta.set(0,0,0),this._panOffset.set(0,0,0)),this.zoomToCursor&&this._performCursorZoom){let r=null;if(this.object.isPerspectiveCamera){let o=Xt.length();r=this._clampDistance(o*this._scale);let l=o-r;this.object.position.addScaledVector(this._dollyDirection,l),this.object.updateMatrixWorld(),s=!!l}else if(this.object.isOrthographicCamera){let o=new T(this._mouse.x,this._mouse.y,0);o.unproject(this.object);let l=this.object.zoom;this.object.zoom=Math.max(this.minZoom,Math.min(this.maxZoom,this.object.zoom/this._scale)),this.object.updateProjectionMatrix(),s=l!==this.object.zoom;let u=new T(this._mouse.x,this._mouse.y,0);u.unproject(this.object),this.object.position.sub(u).add(o),this.object.updateMatrixWorld(),r=Xt.length()}else console.warn("WARNING: OrbitControls.js encountered an unknown camera type - zoom to cursor disabled."),this.zoomToCursor=!1;r!==null&&(this.screenSpacePanning?this.target.set(0,0,-1).transformDirection(this.object.matrix).multiplyScalar(r).add(this.object.position):(ff.origin.copy(this.object.position),ff.direction.set(0,0,-1).transformDirection(this.object.matrix),Math.abs(this.object.up.dot(ff.direction))<T1?this.object.lookAt(this.target):(fy.setFromNormalAndCoplanarPoint(this.object.up,this.target),ff.intersectPlane(fy,this.target))))}else if(this.object.isOrthographicCamera){let r=this.object.zoom;this.object.zoom=Math.max(this.minZoom,Math.min(this.maxZoom,this.object.zoom/this._scale)),r!==this.object.zoom&&(this.object.updateProjectionMatrix(),s=!0)}return this._scale=1,this._performCursorZoom=!1,s||this._lastPosition.distanceToSquared(this.object.position)>Gm||8*(1-this._lastQuaternion.dot(this.object.quaternion))>Gm||this._lastTargetPosition.distanceToSquared(this.target)>Gm?(this.dispatchEvent(dy),this._lastPosition.copy(this.object.position),this._lastQuaternion.copy(this.object.quaternion),this._lastTargetPosition.copy(this.target),!0):!1}_getAutoRotationAngle(e){return e!==null?vn/60*this.autoRotateSpeed*e:vn/60/60*this.autoRotateSpeed}_getZoomScale(e){let t=Math.abs(e*.01);return Math.pow(.95,this.zoomSpeed*t)}_rotateLeft(e){this._sphericalDelta.theta-=e}_rotateUp(e){this._sphericalDelta.phi-=e}_panLeft(e,t){Xt.setFromMatrixColumn(t,0),Xt.multiplyScalar(-e),this._panOffset.add(Xt)}_panUp(e,t){this.screenSpacePanning===!0?Xt.setFromMatrixColumn(t,1):(Xt.setFromMatrixColumn(t,0),Xt.crossVectors(this.object.up,Xt)),Xt.multiplyScalar(e),this._panOffset.add(Xt)}_pan(e,t){let n=this.domElement;if(this.object.isPerspectiveCamera){let i=this.object.position;Xt.copy(i).sub(this.target);let s=Xt.length();s*=Math.tan(this.object.fov/2*Math.PI/180),this._panLeft(2*e*s/n.clientHeight,this.object.matrix),this._panUp(2*t*s/n.clientHeight,this.object.matrix)}else this.object.isOrthographicCamera?(this._panLeft(e*(this.object.right-this.object.left)/this.object.zoom/n.clientWidth,this.object.matrix),this._panUp(t*(this.object.top-this.object.bottom)/this.object.zoom/n.clientHeight,this.object.matrix)):(console.warn("WARNING: OrbitControls.js encountered an unknown camera type - pan disabled."),this.enablePan=!1)}_dollyOut(e){this.object.isPerspectiveCamera||this.object.isOrthographicCamera?this._scale/=e:(console.warn("WARNING: OrbitControls.js encountered an unknown camera type - dolly/zoom disabled."),this.enableZoom=!1)}_dollyIn(e){this.object.isPerspectiveCamera||this.object.isOrthographicCamera?this._scale*=e:(console.warn("WARNING: OrbitControls.js encountered an unknown camera type - dolly/zoom disabled."),this.enableZoom=!1)}_updateZoomParameters(e,t){if(!this.zoomToCursor)return;this._performCursorZoom=!0;let n=this.domElement.getBoundingClientRect(),i=e-n.left,s=t-n.top,r=n.width,o=n.height;this._mouse.x=i/r*2-1,this._mouse.y=-(s/o)*2+1,this._dollyDirection.set(this._mouse.x,this._mouse.y,1).unproject(this.object).sub(this.object.position).normalize()}_clampDistance(e){return Math.max(this.minDistance,Math.min(this.maxDistance,e))}_handleMouseDownRotate(e){this._rotateStart.set(e.clientX,e.clientY)}_handleMouseDownDolly(e){this._updateZoomParameters(e.clientX,e.clientY),this._dollyStart.set(e.clientX,e.clientY)}_handleMouseDownPan(e){this._panStart.set(e.clientX,e.clientY)}_handleMouseMoveRotate(e){this._rotateEnd.set(e.clientX,e.clientY),this._rotateDelta.subVectors(this._rotateEnd,this._rotateStart).multiplyScalar(this.rotateSpeed);let t=this.domElement;this._rotateLeft(vn*this._rotateDelta.x/t.clientHeight),this._rotateUp(vn*this._rotateDelta.y/t.clientHeight),this._rotateStart.copy(this._rotateEnd),this.update()}_handleMouseMoveDolly(e){this._dollyEnd.set(e.clientX,e.clientY),this._dollyDelta.subVectors(this._dollyEnd,this._dollyStart),this._dollyDelta.y>0?this._dollyOut(this._getZoomScale(this._dollyDelta.y)):this._dollyDelta.y<0&&this._dollyIn(this._getZoomScale(this._dollyDelta.y)),this._dollyStart.copy(this._dollyEnd),this.zoomToCursor&&(this._performCursorZoom=!0,this._dollyDirection.set(this._mouse.x,this._mouse.y,1).unproject(this.object).sub(this.object.position).normalize()),this.update()}_handleMouseMovePan(e){this._panEnd.set(e.clientX,e.clientY),this._panDelta.subVectors(this._panEnd,this._panStart).multiplyScalar(this.panSpeed),this._pan(this._panDelta.x,this._panDelta.y),this._panStart.copy(this._panEnd),this.update()}_handleMouseWheel(e){this._updateZoomParameters(e.clientX,e.clientY),e.deltaY<0?this._dollyIn(this._getZoomScale(e.deltaY)):e.deltaY>0&&this._dollyOut(this._getZoomScale(e.deltaY)),this.update()}_handleKeyDown(e){let t=!1;switch(e.code){case this.keys.UP:e.ctrlKey||e.metaKey||e.shiftKey?this.enableRotate&&this._rotateUp(vn*this.keyRotateSpeed/this.domElement.clientHeight):this.enablePan&&this._pan(0,this.keyPanSpeed),t=!0;break;case this.keys.BOTTOM:e.ctrlKey||e.metaKey||e.shiftKey?this.enableRotate&&this._rotateUp(-vn*this.keyRotateSpeed/this.domElement.clientHeight):this.enablePan&&this._pan(0,-this.keyPanSpeed),t=!0;break;case this.keys.LEFT:e.ctrlKey||e.metaKey||e.shiftKey?this.enableRotate&&this._rotateLeft(vn*this.keyRotateSpeed/this.domElement.clientHeight):this.enablePan&&this._pan(this.keyPanSpeed,0),t=!0;break;case this.keys.RIGHT:e.ctrlKey||e.metaKey||e.shiftKey?this.enableRotate&&this._rotateLeft(-vn*this.keyRotateSpeed/this.domElement.clientHeight):this.enablePan&&this._pan(-this.keyPanSpeed,0),t=!0;break}t&&(e.preventDefault(),this.update())}_handleTouchStartRotate(e){if(this._pointers.length===1)this._rotateStart.set(e.pageX,e.pageY);else{let t=this._getSecondPointerPosition(e),n=.5*(e.pageX+t.x),i=.5*(e.pageY+t.y);this._rotateStart.set(n,i)}}_handleTouchStartPan(e){if(this._pointers.length===1)this._panStart.set(e.pageX,e.pageY);else{let t=this._getSecondPointerPosition(e),n=.5*(e.pageX+t.x),i=.5*(e.pageY+t.y);this._panStart.set(n,i)}}_handleTouchStartDolly(e){let t=this._getSecondPointerPosition(e),n=e.pageX-t.x,i=e.pageY-t.y,s=Math.sqrt(n*n+i*i);this._dollyStart.set(0,s)}_handleTouchStartDollyPan(e){this.enableZoom&&this._handleTouchStartDolly(e),this.enablePan&&this._handleTouchStartPan(e)}_handleTouchStartDollyRotate(e){this.enableZoom&&this._handleTouchStartDolly(e),this.enableRotate&&this._handleTouchStartRotate(e)}_handleTouchMoveRotate(e){if(this._pointers.length==1)this._rotateEnd.set(e.pageX,e.pageY);else{let n=this._getSecondPointerPosition(e),i=.5*(e.pageX+n.x),s=.5*(e.pageY+n.y);this._rotateEnd.set(i,s)}this._rotateDelta.subVectors(this._rotateEnd,this._rotateStart).multiplyScalar(this.rotateSpeed);let t=this.domElement;this._rotateLeft(vn*this._rotateDelta.x/t.clientHeight),this._rotateUp(vn*this._rotateDelta.y/t.clientHeight),this._rotateStart.copy(this._rotateEnd)}_handleTouchMovePan(e){if(this._pointers.length===1)this._panEnd.set(e.pageX,e.pageY);else{let t=this._getSecondPointerPosition(e),n=.5*(e.pageX+t.x),i=.5*(e.pageY+t.y);this._panEnd.set(n,i)}this._panDelta.subVectors(this._panEnd,this._panStart).multiplyScalar(this.panSpeed),this._pan(this._panDelta.x,this._panDelta.y),this._panStart.copy(this._panEnd)}_handleTouchMoveDolly(e){let t=this._getSecondPointerPosition(e),n=e.pageX-t.x,i=e.pageY-t.y,s=Math.sqrt(n*n+i*i);this._dollyEnd.set(0,s),this._dollyDelta.set(0,Math.pow(this._dollyEnd.y/this._dollyStart.y,this.zoomSpeed)),this._dollyOut(this._dollyDelta.y),this._dollyStart.copy(this._dollyEnd);let r=(e.pageX+t.x)*.5,o=(e.pageY+t.y)*.5;this._updateZoomParameters(r,o)}_handleTouchMoveDollyPan(e){this.enableZoom&&this._handleTouchMoveDolly(e),this.enablePan&&this._handleTouchMovePan(e)}_handleTouchMoveDollyRotate(e){this.enableZoom&&this._handleTouchMoveDolly(e),this.enableRotate&&this._handleTouchMoveRotate(e)}_addPointer(e){this._pointers.push(e.pointerId)}_removePointer(e){delete this._pointerPositions[e.pointerId];for(let t=0;t<this._pointers.length;t++)if(this._pointers[t]==e.pointerId){this._pointers.splice(t,1);return}}_isTrackingPointer(e){for(let t=0;t<this._pointers.length;t++)if(this._pointers[t]==e.pointerId)return!0;return!1}_trackPointer(e){let t=this._pointerPositions[e.pointerId];t===void 0&&(t=new _e,this._pointerPositions[e.pointerId]=t),t.set(e.pageX,e.pageY)}_getSecondPointerPosition(e){let t=e.pointerId===this._pointers[0]?this._pointers[1]:this._pointers[0];return this._pointerPositions[t]}_customWheelEvent(e){let t=e.deltaMode,n={clientX:e.clientX,clientY:e.clientY,deltaY:e.deltaY};switch(t){case 1:n.deltaY*=16;break;case 2:n.deltaY*=100;break}return e.ctrlKey&&!this._controlActive&&(n.deltaY*=10),n}};function C1(a){this.enabled!==!1&&(this._pointers.length===0&&(this.domElement.setPointerCapture(a.pointerId),this.domElement.ownerDocument.addEventListener("pointermove",this._onPointerMove),this.domElement.ownerDocument.addEventListener("pointerup",this._onPointerUp)),!this._isTrackingPointer(a)&&(this._addPointer(a),a.pointerType==="touch"?this._onTouchStart(a):this._onMouseDown(a),this._cursorStyle==="grab"&&(this.domElement.style.cursor="grabbing")))}function E1(a){this.enabled!==!1&&(a.pointerType==="touch"?this._onTouchMove(a):this._onMouseMove(a))}function R1(a){switch(this._removePointer(a),this._pointers.length){case 0:this.domElement.releasePointerCapture(a.pointerId),this.domElement.ownerDocument.removeEventListener("pointermove",this._onPointerMove),this.domElement.ownerDocument.removeEventListener("pointerup",this._onPointerUp),this.dispatchEvent(hy),this.state=tt.NONE,this._cursorStyle==="grab"&&(this.domElement.style.cursor="grab");break;case 1:let e=this._pointers[0],t=this._pointerPositions[e];this._onTouchStart({pointerId:e,pageX:t.x,pageY:t.y});break}}function P1(a){let e;switch(a.button){case 0:e=this.mouseButtons.LEFT;break;case 1:e=this.mouseButtons.MIDDLE;break;case 2:e=this.mouseButtons.RIGHT;break;default:e=-1}switch(e){case fi.DOLLY:if(this.enableZoom===!1)return;this._handleMouseDownDolly(a),this.state=tt.DOLLY;break;case fi.ROTATE:if(a.ctrlKey||a.metaKey||a.shiftKey){if(this.enablePan===!1)return;this._handleMouseDownPan(a),this.state=tt.PAN}else{if(this.enableRotate===!1)return;this._handleMouseDownRotate(a),this.state=tt.ROTATE}break;case fi.PAN:if(a.ctrlKey||a.metaKey||a.shiftKey){if(this.enableRotate===!1)return;this._handleMouseDownRotate(a),this.state=tt.ROTATE}else{if(this.enablePan===!1)return;this._handleMouseDownPan(a),this.state=tt.PAN}break;default:this.state=tt.NONE}this.state!==tt.NONE&&this.dispatchEvent(Vm)}function D1(a){switch(this.state){case tt.ROTATE:if(this.enableRotate===!1)return;this._handleMouseMoveRotate(a);break;case tt.DOLLY:if(this.enableZoom===!1)return;this._handleMouseMoveDolly(a);break;case tt.PAN:if(this.enablePan===!1)return;this._handleMouseMovePan(a);break}}function F1(a){this.enabled===!1||this.enableZoom===!1||this.state!==tt.NONE||(a.preventDefault(),this.dispatchEvent(Vm),this._handleMouseWheel(this._customWheelEvent(a)),this.dispatchEvent(hy))}function O1(a){this.enabled!==!1&&this._handleKeyDown(a)}function N1(a){switch(this._trackPointer(a),this._pointers.length){case 1:switch(this.touches.ONE){case hi.ROTATE:if(this.enableRotate===!1){this.state=tt.NONE;break}this._handleTouchStartRotate(a),this.state=tt.TOUCH_ROTATE;break;case hi.PAN:if(this.enablePan===!1){this.state=tt.NONE;break}this._handleTouchStartPan(a),this.state=tt.TOUCH_PAN;break;default:this.state=tt.NONE}break;case 2:switch(this.touches.TWO){case hi.DOLLY_PAN:if(this.enableZoom===!1&&this.enablePan===!1)return;this._handleTouchStartDollyPan(a),this.state=tt.TOUCH_DOLLY_PAN;break;case hi.DOLLY_ROTATE:if(this.enableZoom===!1&&this.enableRotate===!1)return;this._handleTouchStartDollyRotate(a),this.state=tt.TOUCH_DOLLY_ROTATE;break;default:this.state=tt.NONE}break;default:this.state=tt.NONE}this.state!==tt.NONE&&this.dispatchEvent(Vm)}function U1(a){switch(this._trackPointer(a),this.state){case tt.TOUCH_ROTATE:if(this.enableRotate===!1)return;this._handleTouchMoveRotate(a),this.update();break;case tt.TOUCH_PAN:if(this.enablePan===!1)return;this._handleTouchMovePan(a),this.update();break;case tt.TOUCH_DOLLY_PAN:if(this.enableZoom===!1&&this.enablePan===!1)return;this._handleTouchMoveDollyPan(a),this.update();break;case tt.TOUCH_DOLLY_ROTATE:if(this.enableZoom===!1&&this.enableRotate===!1)return;this._handleTouchMoveDollyRotate(a),this.update();break;default:this.state=tt.NONE}}function B1(a){this.enabled!==!1&&a.preventDefault()}function k1(a){a.key==="Control"&&(this._controlActive=!0,this.domElement.ownerDocument.addEventListener("keyup",this._interceptControlUp,{passive:!0,capture:!0}))}function H1(a){a.key==="Control"&&(this._controlActive=!1,this.domElement.ownerDocument.removeEventListener("keyup",this._interceptControlUp,{passive:!0,capture:!0}))}function py(a){let e=Array.from({length:36},(n,i)=>2*Math.PI*i/36),t=e.map(n=>z1(a,n));return e[t.indexOf(Math.max(...t))]}function my(a,e,t,n,i){let s=a.map(({x:r,z:o})=>{let{lateralM:l,forwardM:u}=gy(r-e.x,o-e.z,t.theta),c=Math.max(1.35,(Math.abs(l)+.65)/i);return u*Math.sin(t.phi)+c/n});return Math.max(...s)}function gy(a,e,t){return{lateralM:a*Math.cos(t)-e*Math.sin(t),forwardM:a*Math.sin(t)+e*Math.cos(t)}}function z1(a,e){let t=a.filter(({isLocal:s})=>!s),n=0;for(let{headingRad:s}of t.length?t:a)n+=Math.cos(s-e);let i=a.map(({x:s,z:r})=>gy(s,r,e).lateralM).sort((s,r)=>s-r);for(let s=1;s<i.length;s++)n-=2.5*Math.max(0,1-(i[s]-i[s-1])/.75);return n}var G1=36,V1=50,xy=1.05,_y=new za(5.5,1.44,.5),W1={enableDamping:!0,minDistance:.6,maxDistance:80,maxPolarAngle:1.6},q1=5,X1=1.2,Y1=.9,K1=2.5,Z1=2,J1=new T(0,0,1),Wm=.15,$1={ArrowLeft:[-1,0,0],ArrowRight:[1,0,0],ArrowUp:[0,-.5,0],ArrowDown:[0,.5,0],"+":[0,0,-1],"=":[0,0,-1],"-":[0,0,1]},pf=class{orbitControls;isAutoFraming=!0;camera;subjectCount=0;azimuthSearchDurationS=0;targetAzimuthRad=0;constructor(e,t){this.camera=e,this.orbitControls=Object.assign(new hf(e,t),W1),this.resetCamera(),t.addEventListener("keydown",n=>this.handleKeyDown(n)),t.addEventListener("wheel",()=>this.stopAutoFraming(),{passive:!0})}resetCamera(){this.orbitControls.target.copy(wn).setY(xy),this.setOrbit(_y),this.subjectCount=0,this.startAutoFraming()}startAutoFraming(){this.isAutoFraming=!0,this.azimuthSearchDurationS=0}stopAutoFraming(){this.orbitControls.enabled&&(this.isAutoFraming=!1)}setAspect(e){this.camera.aspect=e,this.camera.fov=e<1?V1:G1,this.camera.updateProjectionMatrix()}update(e,t,n){if(this.isAutoFraming&&e.length){let i=e.map(s=>({...j1(s),isLocal:s===t}));this.frameSubjects(i,n)}this.subjectCount=e.length,this.orbitControls.update()}getOrbit(){return new za().setFromVector3(this.camera.position.clone().sub(this.orbitControls.target))}setOrbit(e){this.camera.position.setFromSpherical(e).add(this.orbitControls.target)}frameSubjects(e,t){e.length!==this.subjectCount&&(this.azimuthSearchDurationS=0),this.azimuthSearchDurationS<Z1&&(this.targetAzimuthRad=py(e)),this.azimuthSearchDurationS+=t;let n=this.subjectCount?1-Math.exp(-K1*t):1,i=this.getOrbit(),s=Mt.euclideanModulo(this.targetAzimuthRad-i.theta+Math.PI,2*Math.PI)-Math.PI;i.theta+=n*s;let r=this.camera.aspect<1?Y1:X1,o=e.length<q1?_y.phi:r;i.phi=Mt.lerp(i.phi,o,n);let u=new fn().setFromPoints(e.map(({x:f,z:h})=>new T(f,xy,h))).getCenter(new T),c=Math.tan(Mt.degToRad(this.camera.fov/2)),d=my(e,u,i,c,this.camera.aspect);i.radius=Mt.lerp(i.radius,d,n),this.orbitControls.target.lerp(u,n),this.setOrbit(i)}handleKeyDown(e){let t=$1[e.key];if(!t||!this.orbitControls.enabled||e.ctrlKey||e.metaKey||e.altKey)return;e.preventDefault(),this.stopAutoFraming();let[n,i,s]=t,r=this.getOrbit();r.theta+=Wm*n,r.phi+=Wm*i,r.radius*=Math.exp(Wm*s),this.setOrbit(r.makeSafe())}};function j1({position:a,quaternion:e}){let t=J1.clone().applyQuaternion(e);return{x:a.x,z:a.z,headingRad:Math.atan2(t.x,t.z)}}var Q1=/swiftshader|llvmpipe|software|basic render/i,eP=2,tP=1,mf=class{isSoftwareRenderer;isSuspended=!1;gl;fence=null;frameStartS=0;nextFrameS=0;constructor(e){this.gl=e;let t=e.getExtension("WEBGL_debug_renderer_info"),n=e.getParameter(t?.UNMASKED_RENDERER_WEBGL??e.RENDERER);this.isSoftwareRenderer=Q1.test(n)}isFrameDue(){let{gl:e,fence:t}=this;if(this.isSuspended&&this.isSoftwareRenderer)return!1;if(t){if(e.getSyncParameter(t,e.SYNC_STATUS)===e.UNSIGNALED)return!1;e.deleteSync(t),this.fence=null,this.nextFrameS=st()+Math.min(eP*(st()-this.frameStartS),tP)}return st()>=this.nextFrameS}recordFrame(){this.isSoftwareRenderer&&(this.frameStartS=st(),this.fence=this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE,0),this.gl.flush())}};var Km={};Qv(Km,{COLORS:()=>ht,addBookcase:()=>Xm,addFloorLamp:()=>xf,addPicture:()=>Sl,addPlant:()=>_s,addSideTable:()=>_f,addSideboard:()=>qm,addSlatPanel:()=>Sf,addSofa:()=>xs,addWindows:()=>Ym});var nP=4,Za=2.75,Sy=14,aP=14;function Pt(a,e){return Mt.lerp(a,e,Mt.seededRandom())}function xl(a,e,t,n){let i=document.createElement("canvas");i.width=a*t,i.height=e*t;let s=i.getContext("2d",{willReadFrequently:!0});return s.setTransform(t,0,0,-t,i.width/2,i.height),n(s),Object.assign(new Ki(i),{colorSpace:vt,anisotropy:nP})}function gn(a,e,...t){a.fillStyle=e,a.fillRect(...t)}function gf(a,e,t,n,i){a.fillStyle=e,a.beginPath(),a.arc(t,n,i,0,2*Math.PI),a.fill()}function _l(a,e){return e.forEach((t,n)=>a.addColorStop(n/(e.length-1),t)),a}function Ja(a,e,t,n){let[i,s,r,o]=n,l=a.getTransform().a,u=2*a.canvas.width;a.save(),Object.assign(a,{shadowColor:e,shadowBlur:t*l,shadowOffsetX:u}),gn(a,"#000",i-u/l,s,r,o),a.restore()}function yy(a){let e=Za/Sy,t=xl(Za,Za,256,n=>{for(let i=0;i<Sy;i++){let s=i*e-Za/2,r=`hsl(${Pt(30,34)} 38% ${Pt(59,65)}%)`;gn(n,r,s,0,e,Za);for(let o=0;o<aP;o++){let l=s+Pt(0,e);gn(n,"#6b43200f",l,0,Pt(.003,.015),Za)}gn(n,"#4a2e1540",s,0,.005,Za),gn(n,"#4a2e1540",s,Pt(0,Za),e,.006)}});return t.wrapS=Qn,t.wrapT=Qn,t.repeat.setScalar(a/Za),t}function vy(a){return xl(2*a,2*a,160,e=>{for(let t=a+.02;t>0;t-=.035){let n=a-t,s=n<.04||n>.16&&n<.2?"#6d857b":`hsl(38 22% ${Pt(79,82)}%)`;gf(e,s,0,a,t)}})}function My(a,e){let[t,n,i,s]=e;a.save(),a.beginPath(),a.rect(...e),a.clip();let r=a.createLinearGradient(0,n+1,0,n+s);gn(a,_l(r,["#fff6e2","#dcecf3","#aed3ee"]),...e);let o=["#c6d8d8","#a9c4bb","#8db19a","#739d7c"];for(let[l,u]of o.entries()){let c=1.55-.33*l,d=2.3*l;a.beginPath(),a.moveTo(t,n);for(let f=t;f<=t+i+.05;f+=.05)a.lineTo(f,c+.16*Math.sin(.8*f+d)+.05*Math.sin(2.1*f-d));a.lineTo(t+i,n),a.fillStyle=u,a.fill()}a.restore()}var ht={oak:"#c49a68",walnut:"#7c5538",steel:"#2c2e2e",cream:"#ece4d5",clay:"#b9674a",ochre:"#d5a34d",sage:"#7f9a8b",navy:"#3e5468"},by=[ht.cream,ht.clay,ht.ochre,ht.sage,ht.navy,ht.cream],Ly="#ffddab",Ay=1.9,iP=2.4;function xs(a,e,t,n,i){let r=t*.78;a.addShadow([r+.3,.8,.95],e,.65),a.addBox(n,[r+.1,.2,.88],[e,.13,.66],.04),a.addBox(n,[r+.1,.6,.18],[e,.15,.28],.06);for(let o=0;o<t;o++){let l=e+(o-(t-1)/2)*.78;a.addBox(n,[.78,.16,.72],[l,.31,.77],.06),a.addBox(n,[.78,.44,.2],[l,.43,.44],.09)}for(let o of[-1,1]){let l=e+o*(r/2+.08);a.addBox(n,[.18,.48,.92],[l,.13,.66],.07);for(let u of[.3,1.02])a.addCylinder(ht.walnut,[.015,.028,.14],[l,0,u])}a.addBox(i,[.4,.36,.14],[e-r/2+.3,.46,.6],.07)}function _s(a,e,t,n,i=.7){let r=Math.round(26*t);a.addShadow([.46,.4,.46],e,i),a.addCylinder(n,[.18,.25,.45],[e,0,i]),a.addCylinder("#3b2c20",[.22,.22,.005],[e,.45,i]),a.addCylinder(ht.walnut,[.022,.01,t-.2],[e,0,i]);for(let o=0;o<r;o++){let l=o/r,u=Pt(.36,.56)-.14*l,c=new rr(u/2,9,2).scale(.48,.08,1).translate(0,0,.55*u);c.rotateZ(Pt(-.6,.6)),c.rotateX(Pt(-.5,.5)-l),c.rotateY(o*iP);let d=`hsl(${Pt(105,140)}, 32%, ${Pt(27,41)}%)`;a.addGeometry(c,d,[e,.8+l*(t-1),i])}}function xf(a,e){a.addGlow(e,1.6,1.5),a.addCylinder(ht.steel,[.16,.15,.025],[e,0,.5]),a.addCylinder(ht.steel,[.012,.012,1.45],[e,0,.5]),a.addCylinder(Ly,[.25,.18,.32],[e,1.42,.5],Ay)}function _f(a,e){a.addShadow([.36,.3,.36],e,.7),a.addCylinder(ht.walnut,[.16,.07,.46],[e,0,.7]),a.addCylinder(ht.walnut,[.29,.3,.035],[e,.46,.7]),a.addCylinder(ht.cream,[.06,.035,.2],[e,.495,.7])}function qm(a,e){a.addShadow([2,.75,.5],e,.32),a.addBox(ht.walnut,[2,.54,.44],[e,.2,.32],.02);for(let n of[-.72,-.24,.24,.72])a.addBox(ht.oak,[.46,.46,.02],[e+n,.24,.54]);for(let n of[-.85,.85])a.addBox(ht.steel,[.03,.2,.36],[e+n,0,.32]);a.addGlow(e-.65,1.1,1.1),a.addCylinder(ht.steel,[.07,.03,.18],[e-.65,.74,.32]),a.addGeometry(new rr(.16,16,12),Ly,[e-.65,1.05,.32],Ay),a.addCylinder(ht.clay,[.1,.045,.32],[e+.7,.74,.32]),a.addCylinder(ht.cream,[.06,.08,.16],[e+.48,.74,.32])}function Xm(a,e){a.addShadow([1.5,2.23,.4],e,.2);for(let r of[-1,1])a.addBox(ht.oak,[.04,2.23,.36],[e+r*1.5/2,0,.19]);for(let r=0;r<6;r++){let o=.1+r*.42;if(a.addBox(ht.oak,[1.5,.03,.34],[e,o,.18]),r===5)break;let l=r%2?1:-1;sP(a,e+l*Pt(.15,.28),o+.03),a.addCylinder(Iy(),[.08,Pt(.03,.11),Pt(.12,.28)],[e-l*.5,o,.2])}}function sP(a,e,t){for(let n=e-.42;n<e+.36;){let i=Pt(.03,.07);a.addBox(Iy(),[i-.004,Pt(.2,.3),.2],[n+i/2,t,.2]),n+=i}}function Iy(){return by[Math.floor(Pt(0,by.length))]}function Sl(a,e,t,n){let i=[e-.45,1.35,.9,1.15],s=[e-.34,1.46,.68,.93];a.drawOnWall(r=>{Ja(r,"#1d110688",.07,[e-.45,1.32,.9,1.15]),gn(r,ht.walnut,...i),gn(r,"#f8f4ec",e-.425,1.375,.85,1.1),gn(r,"#eadcc4",...s),r.save(),r.beginPath(),r.rect(...s),r.clip(),gf(r,t,e+Pt(-.12,.12),2.05,.17),gf(r,n,e+Pt(-.3,.3),1.35,.55),r.restore()})}function Sf(a,e,t){let n=e-t/2,i=.125;a.drawOnWall(s=>{gn(s,"#5c432c",n,0,t,Tn);for(let r=n;r<n+t;r+=i)gn(s,`hsl(31 40% ${Pt(51,56)}%)`,r,0,.8*i,Tn);Ja(s,"#1d110688",.9,[n,-1,t,1]),Ja(s,"#ffe3b0aa",1.2,[n,Tn,t,1])})}function Ym(a,e){let n=e*1.4,i=-n/2,[s,r]=[.15,2.9];a.drawOnWall(o=>My(o,[i,s,n,r]));for(let o=0;o<=e;o++)a.addBox(ht.steel,[.05,r,.08],[i+o*1.4,s,.04]);for(let o of[s,2.4,s+r])a.addBox(ht.steel,[n,.045,.07],[0,o,.04]);a.drawOnFloor(o=>{for(let l=0;l<e;l++)Ja(o,"#fff3d870",.1,[i+l*1.4+.06,.15,1.4-.12,2.1])});for(let o of[-1,1])for(let l=0;l<7;l++){let u=o*(n/2-.15+.11*l);a.addCylinder(ht.cream,[.07,.06,Tn-.03],[u,.03,.18],1.25)}}var yl=new T;function Vn(a,e,t,n,i,s){let r=2*Math.PI*i/4,o=Math.max(s-2*i,0),l=Math.PI/4;yl.copy(e),yl[n]=0,yl.normalize();let u=.5*r/(r+o),c=1-yl.angleTo(a)/l;return Math.sign(yl[t])===1?c*u:o/(r+o)+u+u*(1-c)}var yf=class a extends da{constructor(e=1,t=1,n=1,i=2,s=.1){let r=i*2+1;if(s=Math.min(e/2,t/2,n/2,s),super(1,1,1,r,r,r),this.type="RoundedBoxGeometry",this.parameters={width:e,height:t,depth:n,segments:i,radius:s},r===1)return;let o=this.toNonIndexed();this.index=null,this.attributes.position=o.attributes.position,this.attributes.normal=o.attributes.normal,this.attributes.uv=o.attributes.uv;let l=new T,u=new T,c=new T(e,t,n).divideScalar(2).subScalar(s),d=this.attributes.position.array,f=this.attributes.normal.array,h=this.attributes.uv.array,m=d.length/6,_=new T,g=.5/r;for(let p=0,S=0;p<d.length;p+=3,S+=2)switch(l.fromArray(d,p),u.copy(l),u.x-=Math.sign(u.x)*g,u.y-=Math.sign(u.y)*g,u.z-=Math.sign(u.z)*g,u.normalize(),d[p+0]=c.x*Math.sign(l.x)+u.x*s,d[p+1]=c.y*Math.sign(l.y)+u.y*s,d[p+2]=c.z*Math.sign(l.z)+u.z*s,f[p+0]=u.x,f[p+1]=u.y,f[p+2]=u.z,Math.floor(p/m)){case 0:_.set(1,0,0),h[S+0]=Vn(_,u,"z","y",s,n),h[S+1]=1-Vn(_,u,"y","z",s,t);break;case 1:_.set(-1,0,0),h[S+0]=1-Vn(_,u,"z","y",s,n),h[S+1]=1-Vn(_,u,"y","z",s,t);break;case 2:_.set(0,1,0),h[S+0]=1-Vn(_,u,"x","z",s,e),h[S+1]=Vn(_,u,"z","x",s,n);break;case 3:_.set(0,-1,0),h[S+0]=1-Vn(_,u,"x","z",s,e),h[S+1]=1-Vn(_,u,"z","x",s,n);break;case 4:_.set(0,0,1),h[S+0]=1-Vn(_,u,"x","y",s,e),h[S+1]=1-Vn(_,u,"y","x",s,t);break;case 5:_.set(0,0,-1),h[S+0]=Vn(_,u,"x","y",s,e),h[S+1]=1-Vn(_,u,"y","x",s,t);break}}static fromJSON(e){return new a(e.width,e.height,e.depth,e.segments,e.radius)}};var rP=128,oP=40,Zm=2.8,lP=.004,uP=.7,cP=.6,vf=class{geometries=[];wallOperations=[];floorOperations=[];drawOnWall(e){this.wallOperations.push(e)}drawOnFloor(e){this.floorOperations.push(e)}addGeometry(e,t,n,i=1){let s=e.index?e.toNonIndexed():e,r=s.translate(...n).deleteAttribute("uv").attributes.position,o=new Float32Array(3*r.count),l=new we(t).multiplyScalar(i);for(let u=0;u<r.count;u++){let c=Mt.smoothstep(r.getY(u),0,uP),d=Mt.lerp(cP,1,c);l.clone().multiplyScalar(d).toArray(o,3*u)}this.geometries.push(s.setAttribute("color",new Ut(o,3)))}addBox(e,t,n,i=0){let s=i?new yf(...t,1,i):new da(...t);this.addGeometry(s.translate(0,t[1]/2,0),e,n)}addCylinder(e,[t,n,i],s,r=1){let o=t<.1?8:18,l=new Zi(n,t,i,o);this.addGeometry(l.translate(0,i/2,0),e,s,r)}addShadow([e,t,n],i,s){this.drawOnFloor(r=>Ja(r,"#1d110699",.22,[i-e/2,s-n/2,e,n])),this.drawOnWall(r=>Ja(r,"#1d110655",.3,[i-e/2,0,e,t]))}addGlow(e,t,n){this.drawOnWall(i=>{let s=i.createRadialGradient(e,t,0,e,t,n);_l(s,["#ffe3b0bb","#ffd9a055","#ffd9a016","#ffd9a000"]),gn(i,s,e-n,t-n,2*n,2*n)})}buildWall(e){let t=xl(Rt,Tn,rP,i=>{let s=l=>gn(i,l,-Rt/2,0,Rt,Tn);s(e);let r=i.createLinearGradient(0,0,0,Tn);s(_l(r,["#2b1c0c30","#2b1c0c0c","#2b1c0c00","#2b1c0c00","#2b1c0c22"]));let o=i.createLinearGradient(-Rt/2,0,Rt/2,0);s(_l(o,["#2b1c0c33",...Array(9).fill("#2b1c0c00"),"#2b1c0c33"]));for(let l of this.wallOperations)l(i)}),n=new Bn(Rt,Tn).translate(0,Tn/2,0);return new ct(n,new Gt({map:t}))}buildFurniture(){let e=new Oa({vertexColors:!0});return new ut().add(new ct(WS(this.geometries),e),this.buildFloorDecal())}buildFloorDecal(){let e=xl(Rt,Zm,oP,n=>{Ja(n,"#1d110677",.5,[-Rt/2,-1,Rt,1]);for(let i of this.floorOperations)i(n)});e.flipY=!1;let t=new Bn(Rt,Zm).rotateX(-Math.PI/2);return t.translate(0,lP,Zm/2),new ct(t,new Gt({map:e,transparent:!0,depthWrite:!1}))}};var{COLORS:Dt}=Km,dP=7,Jm="#ebe3d6",$m="#e4ddd1",fP="#ddd6ca",wy=200,Ty=2.1,hP=1.1,Cy=3.15,pP=.006,mP=[{color:"#3f6355",addFurniture(a){Sf(a,-2.9,2.5),Sl(a,1.75,Dt.ochre,Dt.clay),qm(a,2.1),xs(a,-2.9,2,Dt.cream,Dt.clay),_s(a,-1.35,1.9,Dt.cream),_s(a,3.9,2.1,Dt.clay)}},{color:Jm,addFurniture(a){Ym(a,6),xs(a,-2.9,1,Dt.ochre,Dt.cream),_f(a,-1.85),_s(a,2.8,1.6,Dt.cream)}},{color:Jm,addFurniture(a){Sf(a,0,3.5);for(let e of[-2.9,2.9])Xm(a,e);xs(a,0,3,Dt.sage,Dt.cream),xf(a,-4.3),_s(a,4.5,2.1,Dt.clay)}},{color:Jm,addFurniture(a){Sl(a,-.6,Dt.clay,Dt.sage),Sl(a,.6,Dt.ochre,Dt.navy),xs(a,0,3,Dt.clay,Dt.cream),xf(a,1.9),_f(a,-1.85),xs(a,3.1,1,Dt.navy,Dt.ochre),_s(a,-3,1.9,Dt.cream)}}],Mf=class extends ut{furnitureGroups=[];ceiling=xP();constructor(){super(),Mt.seededRandom(dP),this.position.copy(wn),this.add(this.ceiling,...gP());for(let[e,{color:t,addFurniture:n}]of mP.entries()){let i=new vf;n(i);let s=i.buildFurniture(),r=i.buildWall(t).add(s);this.add(r.rotateY(e*Math.PI/2).translateZ(-Rt/2)),this.furnitureGroups.push(s)}}updateCutaway(e){this.ceiling.visible=!e||e.y<Cy;for(let t of this.furnitureGroups)t.visible=!e||t.worldToLocal(e.clone()).z>zm}};function gP(){return[[new xo(Ty,96),{map:vy(Ty)}],[new Bn(Rt,Rt),{map:yy(Rt)}],[new Bn(wy,wy),{color:fP}]].map(([e,t],n)=>{let i=new ct(e.rotateX(-Math.PI/2),new Oa(t));return i.position.y=-n*pP,i.receiveShadow=!("color"in t),i.renderOrder=n+1,i})}function xP(){let a=new Bn(Rt,Rt).rotateX(Math.PI/2).translate(0,Tn,0),e=new So(hP,.03,6,64).rotateX(Math.PI/2);return new ut().add(new ct(a,new Gt({color:$m})),new ct(e.translate(0,Cy,0),new Gt))}var Ey=30,Dy={radiusM:.6,heightM:.05,color:4744795},Ry=wn.clone().add(new T(0,Dy.heightM,-1)),_P=[0,0,0,Math.PI],SP=1.6,jm={body:{target:.58,halfHeight:.76},face:{target:.99,halfHeight:.2}},yP=.08,vP=6,MP=.4,bP=.5,LP=.012,AP={ArrowLeft:-.4,ArrowRight:.4},Py=matchMedia("(prefers-reduced-motion: reduce)"),bf=class extends ut{camera=new wt(Ey);shot="body";avatar;glb;animator;framing={...jm.body};isSwaying=!Py.matches;constructor(e){super();let{radiusM:t,heightM:n,color:i}=Dy,s=new ct(new Zi(t,t,n,64),new Oa({color:i}));s.position.y=-n/2,s.receiveShadow=!0,this.add(s),this.position.copy(Ry),this.visible=!1,this.updateCamera(0),e.addEventListener("pointermove",r=>r.buttons&&this.addYaw(r.movementX*LP)),e.addEventListener("keydown",({key:r})=>this.addYaw(AP[r]??0))}async loadAvatar(e){this.glb=e;let t=e&&await ps.fromGlb(e);if(e!==this.glb)return t?.discard();this.avatar?.discard(),this.avatar=t,this.animator=t&&new fs(t),t&&this.add(t)}setAspect(e){this.camera.aspect=e,this.camera.updateProjectionMatrix()}update(e,t,n){this.isSwaying&&(this.rotation.y=MP*Math.sin(bP*e)),this.animator?.update({timeS:e,place:_P,gazeTarget:this.camera.position,visemes:n.visemes,voiceLevel:n.level}),this.updateCamera(Py.matches?1:1-Math.exp(-vP*t))}addYaw(e){!this.visible||!e||(this.isSwaying=!1,this.rotation.y+=e)}updateCamera(e){let{framing:t}=this;t.target=Mt.lerp(t.target,jm[this.shot].target,e),t.halfHeight=Mt.lerp(t.halfHeight,jm[this.shot].halfHeight,e);let n=this.avatar?.head.getWorldPosition(new T).y??SP,i=Ry.clone().setY(t.target*n),s=t.halfHeight*n/Math.tan(Mt.degToRad(Ey/2));this.camera.position.set(0,yP*s,s).add(i),this.camera.lookAt(i)}};var IP={skyColor:16645119,groundColor:14206640,intensity:1.65},Qm={color:16773596,intensity:1.5,offsetM:new T(-6,8,1.5)},eg={color:16777215,intensity:.85,directionInView:new T(.45,.35,1)},wP=1024,TP=2.5,CP=200,EP=2,RP=new jt(it.DEFAULT_UP,0),Lf=class{scene=new io;camera=new wt;origin=new ut;meetingGroup=new ut;renderer;cameraController;turntable;framePacer;canvasSize=new _e;roomModel=new Mf;fillLight=new di(eg.color,eg.intensity);isRenderRequired=!0;constructor(e){this.renderer=new Jc({canvas:e,antialias:!0}),this.renderer.shadowMap.enabled=!0,this.renderer.xr.enabled=!0,this.renderer.xr.addEventListener("sessionend",()=>this.handleXrSessionEnd()),this.framePacer=new mf(this.renderer.getContext()),this.camera.far=CP,this.cameraController=new pf(this.camera,e),this.cameraController.orbitControls.addEventListener("change",()=>this.isRenderRequired=!0),this.turntable=new bf(e),this.origin.add(this.camera);let{skyColor:t,groundColor:n,intensity:i}=IP,s=PP();this.scene.background=new we($m),this.scene.add(new bo(t,n,i),s,s.target,this.fillLight),this.scene.add(this.roomModel,this.meetingGroup,this.turntable,this.origin),new ResizeObserver(()=>this.handleResize()).observe(e)}setTurntableVisible(e){this.isRenderRequired||=e!==this.turntable.visible,this.turntable.visible=e,this.meetingGroup.visible=!e,this.cameraController.orbitControls.enabled=!e}renderFrame(e,t,n){if(this.renderer.xr.isPresenting)return this.roomModel.updateCutaway(void 0),this.renderScene(this.camera),!0;this.cameraController.update(e,t,n);let i=e.length>0||this.turntable.visible;if(!(i||this.isRenderRequired)||!this.framePacer.isFrameDue())return!1;let s=this.turntable.visible?this.turntable.camera:this.camera;return this.roomModel.updateCutaway(s.position),this.renderScene(s),this.framePacer.recordFrame(),this.isRenderRequired=i,!0}projectToCanvas(e){let{x:t,y:n,z:i}=e.clone().project(this.camera);if(!(Math.max(Math.abs(t),Math.abs(n),Math.abs(i))>1))return new _e((1+t)/2,(1-n)/2).multiply(this.canvasSize)}findFloorPoint({offsetX:e,offsetY:t}){let n=new Eo,{width:i,height:s}=this.canvasSize;return n.setFromCamera(new _e(2*e/i-1,1-2*t/s),this.camera),n.ray.intersectPlane(RP,new T)}renderScene(e){let t=e.getWorldQuaternion(new yt);this.fillLight.position.copy(eg.directionInView),this.renderer.xr.isPresenting||this.fillLight.position.applyQuaternion(t),this.renderer.render(this.scene,e)}handleXrSessionEnd(){this.origin.position.setScalar(0),this.origin.quaternion.identity(),this.cameraController.resetCamera(),this.handleResize()}handleResize(){let{clientWidth:e,clientHeight:t}=this.renderer.domElement;this.renderer.xr.isPresenting||!e||!t||(this.canvasSize.set(e,t),this.renderer.setDrawingBufferSize(e,t,Math.min(devicePixelRatio,EP)),this.cameraController.setAspect(e/t),this.turntable.setAspect(e/t),this.isRenderRequired=!0,this.renderScene(this.turntable.visible?this.turntable.camera:this.camera))}};function PP(){let a=new di(Qm.color,Qm.intensity);a.target.position.copy(wn),a.position.addVectors(wn,Qm.offsetM),a.castShadow=!0,a.shadow.mapSize.setScalar(wP),a.shadow.radius=TP;let e=Rt/2;return Object.assign(a.shadow.camera,{left:-e,right:e,bottom:-e,top:e,far:4*e}),a.shadow.camera.layers.enable(fl),a}var zy,xn,Fy,tg=Object.is,Af=0,Gy=[],If=[],Zt=et,Oy=Zt.__r,Ny=Zt.diffed,Uy=Zt.__c,By=Zt.unmount;function Ml(a){var e=zy++;Zt.__h&&Zt.__h(xn,e,Af||a),Af=0;var t=xn.__H||(xn.__H={__:[],__h:[]});return t.__[e]||(t.__[e]={})}function La(a){return Af=1,DP(Xy,a)}function DP(a,e,t){var n,i=Ml(2);return i.t=a,i.__c||(i.__=[t?t(e):Xy(void 0,e),function(s){var r=(i.__N||i.__)[0],o=i.t(r,s);tg(r,o)||(i.__N=[o,i.__[1]],i.__c.setState({}))}],i.__c=xn,xn.__f||(xn.__f=!0,xn.shouldComponentUpdate=(n=xn.shouldComponentUpdate,function(s,r,o){var l=this.__H;if(!l)return!0;var u=!1,c=this.props!=s;if(l.__.some(function(f){f.__N&&(u=!0,tg(f.__[0],f.__N[0])||(c=!0))}),n){var d=n.call(this,s,r,o);return u?d||c:d}return!u||c}))),i.__}function Fr(a,e){var t=Ml(3);!Zt.__s&&ag(t.__H,e)&&(t.__P=!0,t.__=a,t.u=e,xn.__H.__h.push(t))}function Wn(a,e){var t=Ml(4);!Zt.__s&&ag(t.__H,e)&&(t.__P=!1,t.__=a,t.u=e,xn.__h.push(t))}function Mn(a){return Af=5,Vy(function(){return{current:a}},[])}function Vy(a,e){var t=Ml(7);return ag(t.__H,e)&&(t.__=a(),t.__H=e),t.__}function Wy(a){var e=xn.context[a.__c],t=Ml(9);return t.c=a,e?(t.__==null&&(t.__=!0,e.sub(xn)),e.props.value):a.__}function qy(a){for(var e,t=[],n=function(){try{vl(e)}catch(i){a?Zt.__e(i,{__:(e=e.__P)&&e.__v}):(e.__c=function(){throw i},t.push(e))}};e=If.shift();)n();If=t}function FP(){var a;do for(qy(1);a=Gy.shift();){var e=a.__H;if(a.__P&&e)try{e.__h.some(vl),e.__h.some(ng),e.__h=[]}catch(t){e.__h=[],Zt.__e(t,a.__v)}}while(If.length)}Zt.__k=qy,Zt.__r=function(a){Oy&&Oy(a);var e=a.__c,t=e.__H;t&&(xn==e?e.__h=[]:(t.__h.some(vl),t.__h.some(ng)),t.__h=[],t.__.some(function(n){n.__N&&(n.__=n.__N),n.u=n.__N=void 0})),xn=e,zy=0},Zt.diffed=function(a){Ny&&Ny(a);var e=a.__c;e&&e.__H&&(e.__H.__h.length&&Hy(Gy.push(e)),e.__H.__.some(function(t){t.u&&(t.__H=t.u)})),xn=null},Zt.__c=function(a,e){e.some(function(t){try{t.__h.some(vl),t.__h=t.__h.filter(function(n){return!n.__||ng(n)})}catch(n){t.__h=[function(){throw n}]}}),Uy&&Uy(a,e)},Zt.unmount=function(a){By&&By(a);var e,t,n=a.__c;n&&n.__H&&(n.__H.__.some(function(i){try{if(i.__P&&i.__c){if(t===void 0){for(t=a.__;t&&(!t.__c||!t.__c.__P);)t=t.__;t=t&&t.__c}i.__P=t,Hy(If.push(i))}else vl(i)}catch(s){e=s}}),n.__H=void 0,e&&Zt.__e(e,n.__v))};var ky=typeof requestAnimationFrame=="function";function OP(a){var e=function(){clearTimeout(t),ky&&cancelAnimationFrame(n),setTimeout(a)},t=setTimeout(e,35),n=ky&&requestAnimationFrame(e)}function Hy(a){a!=1&&Fy==Zt.requestAnimationFrame||((Fy=Zt.requestAnimationFrame)||OP)(FP)}function vl(a){var e=a.__c;typeof e=="function"&&(a.__c=void 0,e())}function ng(a){a.__c=a.__()}function ag(a,e){return!a||a.length!=e.length||e.some(function(t,n){return!tg(t,a[n])})}function Xy(a,e){return typeof e=="function"?e(a):e}var NP=Symbol.for("pv"),UP=0;function E(a,e,t,n,i,s){e||(e={});var r,o,l=e;if("ref"in l&&typeof a!="function")for(o in l={},e)o=="ref"?r=e[o]:l[o]=e[o];var u={type:a,props:l,key:t,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:NP,__v:--UP,__i:-1,__u:0};return(i||s)&&(u.__source=i,u.__self=s),et.vnode&&et.vnode(u),u}function Yy(){return E("span",{class:"brand",children:[E("svg",{viewBox:"0 0 28 16","aria-hidden":"true",children:E("path",{d:"M8 0h12a8 8 0 0 1 0 16c-3 0-3.5-3-6-3s-3 3-6 3A8 8 0 0 1 8 0z"})}),"egocast"]})}function Ky({title:a,errorMessage:e,children:t,onSubmit:n}){let i=Mn(null);function s(r){r.preventDefault();let o=i.current,l=ey(o.value);o.value="",n(l)}return E("form",{id:"sign-in",class:"stack",onSubmit:s,children:[E("h2",{class:"title",children:a}),E("p",{id:"problem",class:"message error",role:"alert",children:e}),E("label",{class:"field",children:["Link or token",E("input",{id:"token",ref:i,type:"password",autocomplete:"off",autofocus:!0,required:!0})]}),E("button",{class:"primary large",children:"Continue"}),E("p",{class:"caption",children:t})]})}var Ss=(...a)=>a.filter((e,t,n)=>!!e&&e.trim()!==""&&n.indexOf(e)===t).join(" ").trim();var Zy=a=>a?.replace(/([a-z0-9])([A-Z])/g,"$1-$2").toLowerCase();function Jy(a,e,t=[]){if(e==null)throw new Error("[lucide]: iconNode is required when icon name is used");return{name:Zy(a),size:24,node:e,...t.length>0?{aliases:t}:{}}}var $y=a=>{let e="",t=!1;for(let n of a){if(n==="-"||n==="_"||n<=" "){t=e.length>0;continue}e.length===0?e+=n.toLowerCase():e+=t?n.toUpperCase():n,t=!1}return e};var jy=a=>{let e=$y(a);return e.charAt(0).toUpperCase()+e.slice(1)};var Ai={xmlns:"http://www.w3.org/2000/svg",width:24,height:24,viewBox:"0 0 24 24",fill:"none",stroke:"currentColor","stroke-width":2,"stroke-linecap":"round","stroke-linejoin":"round"};function ig(a){return a!=null}function Qy(a,e={}){let t=e.attributeNames??{},n=f=>t[f]??f,i=a.size??a.width??Ai.width,s=a.size??a.height??Ai.height,r=a.aliases?.filter(f=>typeof f=="string"&&f.trim()!=="").map(f=>`lucide-${f}`)??[],o=[...a.name?[`lucide-${a.name}`]:[],...r],l=e.className?.split(" ").filter(Boolean)??[],u=e.includeDefaultClasses===!1?Ss(...l):Ss("lucide",...o,...l),c=e.absoluteStrokeWidth?Number(e.strokeWidth??Ai["stroke-width"])*Number(a.size??a.width??Ai.width)/Number(e.size??e.width??Ai.width):e.strokeWidth??Ai["stroke-width"];return["svg",{...Object.entries(Ai).reduce((f,[h,m])=>(f[n(h)]=m,f),{}),..."color"in e&&e.color&&{[n("stroke")]:e.color},..."size"in e&&ig(e.size)&&{[n("width")]:e.size,[n("height")]:e.size},..."width"in e&&ig(e.width)&&{[n("width")]:e.width},..."height"in e&&ig(e.height)&&{[n("height")]:e.height},[n("stroke-width")]:c,...u&&{[n("class")]:u},[n("viewBox")]:`0 0 ${i} ${s}`,...e.hasA11yProp===!1?{[n("aria-hidden")]:"true"}:{},..."attributes"in e&&e.attributes},a.node.map(f=>{let[h,m,_]=f,g=e.nonScalingStroke?{[n("vector-effect")]:"non-scaling-stroke",...m}:m;return _?[h,g,_]:[h,g]})]}var ev=a=>{for(let e in a)if(e.startsWith("aria-")||e==="role"||e==="title")return!0;return!1};var BP=Pg({size:24,color:"currentColor",strokeWidth:2,absoluteStrokeWidth:!1,nonScalingStroke:!1,class:""});var tv=()=>Wy(BP);var nv=({color:a,size:e,width:t,height:n,strokeWidth:i,absoluteStrokeWidth:s,nonScalingStroke:r,children:o,iconNode:l=[],icon:u={node:l,aliases:[],size:24},class:c="",...d})=>{let{size:f=24,strokeWidth:h=2,absoluteStrokeWidth:m=!1,nonScalingStroke:_=!1,color:g="currentColor",class:p=""}=tv()??{},[S,I,b=[]]=Qy(u,{color:a??g,width:t??e??f,height:n??e??f,strokeWidth:i??h,absoluteStrokeWidth:s??m,nonScalingStroke:r??_,className:Ss(p,c),hasA11yProp:!!o||ev(d),attributes:d});return Ls(S,{...I},[...b.map(([w,L])=>Ls(w,L)),...Wf(o)])};function ke(a,e,t=[]){let n=typeof a=="string"?Jy(a,e,t):a,i=({class:s="",className:r="",children:o,...l})=>Ls(nv,{...l,icon:n,class:Ss(s,r)},o);return n.name&&(i.displayName=jy(n.name)),i}var av={name:"audio-lines",size:24,node:[["path",{d:"M2 10v3",key:"1fnikh"}],["path",{d:"M6 6v11",key:"11sgs0"}],["path",{d:"M10 3v18",key:"yhl04a"}],["path",{d:"M14 8v7",key:"3a1oy3"}],["path",{d:"M18 5v13",key:"123xd1"}],["path",{d:"M22 10v3",key:"154ddg"}]]};av.node;var bl=ke(av);var iv={name:"box",size:24,node:[["path",{d:"M21 8a2 2 0 0 0-1-1.73l-7-4a2 2 0 0 0-2 0l-7 4A2 2 0 0 0 3 8v8a2 2 0 0 0 1 1.73l7 4a2 2 0 0 0 2 0l7-4A2 2 0 0 0 21 16Z",key:"hh9hay"}],["path",{d:"m3.3 7 8.7 5 8.7-5",key:"g66t2b"}],["path",{d:"M12 22V12",key:"d0xqtd"}]]};iv.node;var Ll=ke(iv);var sv={name:"camera",size:24,node:[["path",{d:"M13.997 4a2 2 0 0 1 1.76 1.05l.486.9A2 2 0 0 0 18.003 7H20a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2h1.997a2 2 0 0 0 1.759-1.048l.489-.904A2 2 0 0 1 10.004 4z",key:"18u6gg"}],["circle",{cx:"12",cy:"13",r:"3",key:"1vg3eu"}]]};sv.node;var ys=ke(sv);var rv={name:"circle-dot",size:24,node:[["circle",{cx:"12",cy:"12",r:"1",key:"41hilf"}],["circle",{cx:"12",cy:"12",r:"10",key:"1mglay"}]]};rv.node;var Al=ke(rv);var ov={name:"eye-off",size:24,node:[["path",{d:"M10.733 5.076a10.744 10.744 0 0 1 11.205 6.575 1 1 0 0 1 0 .696 10.747 10.747 0 0 1-1.444 2.49",key:"ct8e1f"}],["path",{d:"M14.084 14.158a3 3 0 0 1-4.242-4.242",key:"151rxh"}],["path",{d:"M17.479 17.499a10.75 10.75 0 0 1-15.417-5.151 1 1 0 0 1 0-.696 10.75 10.75 0 0 1 4.446-5.143",key:"13bj9a"}],["path",{d:"m2 2 20 20",key:"1ooewy"}]]};ov.node;var Il=ke(ov);var lv={name:"eye",size:24,node:[["path",{d:"M2.062 12.348a1 1 0 0 1 0-.696 10.75 10.75 0 0 1 19.876 0 1 1 0 0 1 0 .696 10.75 10.75 0 0 1-19.876 0",key:"1nclc0"}],["circle",{cx:"12",cy:"12",r:"3",key:"1v7zrd"}]]};lv.node;var wl=ke(lv);var uv={name:"image-up",size:24,node:[["path",{d:"M10.3 21H5a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2h14a2 2 0 0 1 2 2v10l-3.1-3.1a2 2 0 0 0-2.814.014L6 21",key:"9csbqa"}],["path",{d:"m14 19.5 3-3 3 3",key:"9vmjn0"}],["path",{d:"M17 22v-5.5",key:"1aa6fl"}],["circle",{cx:"9",cy:"9",r:"2",key:"af1f0g"}]]};uv.node;var Tl=ke(uv);var cv={name:"log-out",size:24,node:[["path",{d:"m16 17 5-5-5-5",key:"1bji2h"}],["path",{d:"M21 12H9",key:"dn1m92"}],["path",{d:"M9 21H5a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2h4",key:"1uf3rs"}]]};cv.node;var Cl=ke(cv);var dv={name:"mic-off",size:24,node:[["path",{d:"M12 19v3",key:"npa21l"}],["path",{d:"M15 9.34V5a3 3 0 0 0-5.68-1.33",key:"1gzdoj"}],["path",{d:"M16.95 16.95A7 7 0 0 1 5 12v-2",key:"cqa7eg"}],["path",{d:"M18.89 13.23A7 7 0 0 0 19 12v-2",key:"16hl24"}],["path",{d:"m2 2 20 20",key:"1ooewy"}],["path",{d:"M9 9v3a3 3 0 0 0 5.12 2.12",key:"r2i35w"}]]};dv.node;var $a=ke(dv);var fv={name:"mic",size:24,node:[["path",{d:"M12 19v3",key:"npa21l"}],["path",{d:"M19 10v2a7 7 0 0 1-14 0v-2",key:"1vc78b"}],["rect",{x:"9",y:"2",width:"6",height:"13",rx:"3",key:"s6n7sd"}]]};fv.node;var vs=ke(fv);var hv={name:"pipette",size:24,node:[["path",{d:"m12 9-8.414 8.414A2 2 0 0 0 3 18.828v1.344a2 2 0 0 1-.586 1.414A2 2 0 0 1 3.828 21h1.344a2 2 0 0 0 1.414-.586L15 12",key:"1y3wsu"}],["path",{d:"m18 9 .4.4a1 1 0 1 1-3 3l-3.8-3.8a1 1 0 1 1 3-3l.4.4 3.4-3.4a1 1 0 1 1 3 3z",key:"110lr1"}],["path",{d:"m2 22 .414-.414",key:"jhxm08"}]]};hv.node;var El=ke(hv);var pv={name:"rectangle-goggles",size:24,node:[["path",{d:"M20 6a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-4a2 2 0 0 1-1.6-.8l-1.6-2.13a1 1 0 0 0-1.6 0L9.6 17.2A2 2 0 0 1 8 18H4a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2z",key:"d5y1f"}]]};pv.node;var Rl=ke(pv);var mv={name:"refresh-cw",size:24,node:[["path",{d:"M3 12a9 9 0 0 1 9-9 9.75 9.75 0 0 1 6.74 2.74L21 8",key:"v9h5vc"}],["path",{d:"M21 3v5h-5",key:"1q7to0"}],["path",{d:"M21 12a9 9 0 0 1-9 9 9.75 9.75 0 0 1-6.74-2.74L3 16",key:"3uifl3"}],["path",{d:"M8 16H3v5",key:"1cv678"}]]};mv.node;var Pl=ke(mv);var gv={name:"scan",size:24,node:[["path",{d:"M3 7V5a2 2 0 0 1 2-2h2",key:"aa7l1z"}],["path",{d:"M17 3h2a2 2 0 0 1 2 2v2",key:"4qcy5o"}],["path",{d:"M21 17v2a2 2 0 0 1-2 2h-2",key:"6vwrx8"}],["path",{d:"M7 21H5a2 2 0 0 1-2-2v-2",key:"ioqczr"}]]};gv.node;var Dl=ke(gv);var xv={name:"shirt",size:24,node:[["path",{d:"M20.38 3.46 16 2a4 4 0 0 1-8 0L3.62 3.46a2 2 0 0 0-1.34 2.23l.58 3.47a1 1 0 0 0 .99.84H6v10c0 1.1.9 2 2 2h8a2 2 0 0 0 2-2V10h2.15a1 1 0 0 0 .99-.84l.58-3.47a2 2 0 0 0-1.34-2.23z",key:"1wgbhj"}]]};xv.node;var Ms=ke(xv);var _v={name:"trash",size:24,node:[["path",{d:"M10 11v6",key:"nco0om"}],["path",{d:"M14 11v6",key:"outv1u"}],["path",{d:"M19 6v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V6",key:"miytrc"}],["path",{d:"M3 6h18",key:"d0wm0j"}],["path",{d:"M8 6V4a2 2 0 0 1 2-2h4a2 2 0 0 1 2 2v2",key:"e791ji"}]],aliases:["trash-2"]};_v.node;var Ii=ke(_v);var Sv={name:"undo-2",size:24,node:[["path",{d:"M9 14 4 9l5-5",key:"102s5s"}],["path",{d:"M4 9h10.5a5.5 5.5 0 0 1 5.5 5.5a5.5 5.5 0 0 1-5.5 5.5H11",key:"f3b9sd"}]]};Sv.node;var Fl=ke(Sv);var yv={name:"user-x",size:24,node:[["path",{d:"M16 21v-2a4 4 0 0 0-4-4H6a4 4 0 0 0-4 4v2",key:"1yyitq"}],["circle",{cx:"9",cy:"7",r:"4",key:"nufk8"}],["line",{x1:"17",x2:"22",y1:"8",y2:"13",key:"3nzzx3"}],["line",{x1:"22",x2:"17",y1:"8",y2:"13",key:"1swrse"}]]};yv.node;var Ol=ke(yv);var vv={name:"users",size:24,node:[["path",{d:"M16 21v-2a4 4 0 0 0-4-4H6a4 4 0 0 0-4 4v2",key:"1yyitq"}],["path",{d:"M16 3.128a4 4 0 0 1 0 7.744",key:"16gr8j"}],["path",{d:"M22 21v-2a4 4 0 0 0-3-3.87",key:"kshegd"}],["circle",{cx:"9",cy:"7",r:"4",key:"nufk8"}]]};vv.node;var Nl=ke(vv);var Mv={name:"volume-2",size:24,node:[["path",{d:"M11 4.702a.705.705 0 0 0-1.203-.498L6.413 7.587A1.4 1.4 0 0 1 5.416 8H3a1 1 0 0 0-1 1v6a1 1 0 0 0 1 1h2.416a1.4 1.4 0 0 1 .997.413l3.383 3.384A.705.705 0 0 0 11 19.298z",key:"uqj9uw"}],["path",{d:"M16 9a5 5 0 0 1 0 6",key:"1q6k2b"}],["path",{d:"M19.364 18.364a9 9 0 0 0 0-12.728",key:"ijwkga"}]]};Mv.node;var Ul=ke(Mv);var bv={name:"wifi-off",size:24,node:[["path",{d:"M12 20h.01",key:"zekei9"}],["path",{d:"M8.5 16.429a5 5 0 0 1 7 0",key:"1bycff"}],["path",{d:"M5 12.859a10 10 0 0 1 5.17-2.69",key:"1dl1wf"}],["path",{d:"M19 12.859a10 10 0 0 0-2.007-1.523",key:"4k23kn"}],["path",{d:"M2 8.82a15 15 0 0 1 4.177-2.643",key:"1grhjp"}],["path",{d:"M22 8.82a15 15 0 0 0-11.288-3.764",key:"z3jwby"}],["path",{d:"m2 2 20 20",key:"1ooewy"}]]};bv.node;var Bl=ke(bv);var Lv={name:"x",size:24,node:[["path",{d:"M18 6 6 18",key:"1bl5f8"}],["path",{d:"m6 6 12 12",key:"d8bk6v"}]]};Lv.node;var ja=ke(Lv);function sg(a,e){let{promise:t,resolve:n}=Promise.withResolvers(),i=document.createElement("dialog");function s(r){n(r),i.close()}return i.setAttribute("aria-labelledby","dialog-title"),i.addEventListener("close",()=>{n(void 0),As(null,i),i.remove()}),document.body.append(i),As(E("div",{class:"stack",children:[E("h2",{id:"dialog-title",class:"title",children:a}),e(s)]}),i),i.showModal(),t}async function kl(a,e,t){return await sg(a,i=>E(Ht,{children:[E("p",{class:"muted",children:e}),E("div",{class:"dialog-actions",children:[E("button",{autofocus:!0,onClick:()=>i(),children:"Cancel"}),E("button",{class:"danger",onClick:()=>i(!0),children:t})]})]}))??!1}var kP={height_m:"Height","shoes.color":"Shoe color","shoes.style":"Shoes",t_shirt:"T-shirt","top.sleeves":"Sleeves","top.neckline":"Neckline","top.inner_color":"Shirt color","top.tie":"Tie","bottom.leggings":"Leggings",v_neck:"V-neck"},HP={facial_hair_color:{field:"facial_hair",values:["stubble","moustache","goatee","beard"]},"top.inner_color":{field:"top.style",values:["jacket","suit_jacket","coat"]},"top.tie":{field:"top.style",values:["suit_jacket","coat"]}},Av={Black:"#171312","Dark brown":"#38261c",Brown:"#66452c",Auburn:"#7c351f",Ginger:"#b35f2b",Blond:"#cfac6e",Gray:"#8f8d8a",White:"#e2dfd9"},zP={White:"#ece9e2",Gray:"#83878d",Black:"#25262a",Navy:"#2a3a5c",Blue:"#5b88b5",Green:"#47705a",Sand:"#c7a875",Red:"#a63d36"},GP={skin_color:{"Tone 1":"#f2d6c2","Tone 2":"#e6bc9f","Tone 3":"#d3a37f","Tone 4":"#bb875f","Tone 5":"#9d6b47","Tone 6":"#7e5236","Tone 7":"#5f3c29","Tone 8":"#412a1e"},eye_color:{"Dark brown":"#2b1b12",Brown:"#5a3820",Hazel:"#84703a",Green:"#54754c",Blue:"#54799e",Gray:"#7d888f"},"hair.color":Av,facial_hair_color:Av},VP=.01;function wv({name:a,field:e,ownAvatar:t}){let n={name:a,value:t.getFieldValue(a),onChange:r=>t.setFieldValue(a,r)},i=HP[a],s=!i||i.values.includes(t.getFieldValue(i.field));if(n.value===void 0||!s)return null;switch(e.type){case"number":return E(qP,{...n,minimum:e.minimum,maximum:e.maximum});case"color":return E(WP,{...n});case"boolean":return E(Iv,{...n,choices:[!1,!0]});case"choice":{let r=e.depends_on&&t.getFieldValue(e.depends_on),o=e.values_by?.[String(r)]??e.values;return o.length>1?E(Iv,{...n,choices:o}):null}}}function Iv({name:a,value:e,choices:t,onChange:n}){return E("fieldset",{children:[E("legend",{children:Hl(a)}),t.map(i=>E("label",{class:"chip",children:[E("input",{type:"radio",name:a,checked:i===e,onChange:()=>n(i)}),Hl(i)]},String(i)))]})}function WP({name:a,value:e,onChange:t}){let[n,i]=La(void 0),s=GP[a]??zP,r=n??String(e),o=!Object.values(s).includes(r);return E("fieldset",{children:[E("legend",{children:Hl(a)}),Object.entries(s).map(([l,u])=>E("label",{class:"swatch",title:l,style:{background:u},children:E("input",{type:"radio",name:a,"aria-label":l,checked:u===r,onChange:()=>t(u)})})),E("label",{class:o?"swatch selected":"swatch",title:"Custom color",style:o?{background:r}:{},children:[E(El,{}),E("input",{type:"color","aria-label":`Custom ${Hl(a).toLowerCase()}`,value:r,onInput:l=>i(l.currentTarget.value),onChange:l=>{t(l.currentTarget.value),i(void 0)}})]})]})}function qP({name:a,value:e,minimum:t,maximum:n,onChange:i}){let[s,r]=La(void 0),o=s??Number(e),l=`${o.toFixed(2)}${a.endsWith("_m")?" m":""}`;return E("label",{class:"field",children:[Hl(a),": ",l,E("input",{type:"range",min:t,max:n,step:VP,value:o,"aria-valuetext":l,onInput:u=>r(u.currentTarget.valueAsNumber),onChange:u=>{i(u.currentTarget.valueAsNumber),r(void 0)}})]})}function Hl(a){if(typeof a=="boolean")return a?"Yes":"No";let e=String(a).replace(/[._]/g," ");return kP[a]??e.charAt(0).toUpperCase()+e.slice(1)}function wi({icon:a,label:e,disabled:t,onClick:n}){return E("button",{type:"button",class:"icon","aria-label":e,title:e,disabled:t,onClick:n,children:E(a,{})})}var XP={video:{facingMode:"user",width:{ideal:1280},height:{ideal:960}}},YP={type:"image/jpeg",quality:.92};function Tv(){return sg("Take a selfie",a=>E(KP,{onClose:a}))}function KP({onClose:a}){let e=Mn(null),[t,n]=La(!1),[i,s]=La("");Wn(()=>{let o=e.current,l=af("camera",XP).then(u=>(o.srcObject=new MediaStream([u]),u),({message:u})=>s(ms(u)));return()=>{l.then(u=>u?.stop())}},[]);async function r(){if(!t)return;let o=e.current,l=new OffscreenCanvas(o.videoWidth,o.videoHeight);l.getContext("2d").drawImage(o,0,0),a(await l.convertToBlob(YP))}return E(Ht,{children:[E("div",{class:"camera-preview",hidden:!!i,children:E("video",{ref:e,autoplay:!0,muted:!0,playsInline:!0,"aria-label":"Camera preview",onPlaying:()=>n(!0)})}),E("p",{class:"message error",role:"alert",children:i}),E("p",{class:"caption",children:"Face the camera in even light, with your hair and shoulders in view. The photo is not stored."}),E("div",{class:"dialog-actions",children:[E("button",{onClick:()=>a(),children:"Cancel"}),E("button",{class:"primary",autofocus:!0,"aria-disabled":!t,onClick:r,children:[E(ys,{}),"Take photo"]})]})]})}function wf({ownAvatar:a}){async function e(){let t=await Tv();t&&await a.uploadSelfie(t)}return E(Ht,{children:[E("button",{type:"button",onClick:e,children:[E(ys,{}),"Take a selfie"]}),E(rg,{accept:"image/*,.heic",onSelect:t=>a.uploadPhoto(t),children:[E(Tl,{}),"Upload a photo"]})]})}function rg(a){let e=Mn(null);function t(){let n=e.current,i=n.files?.[0];n.value="",i&&a.onSelect(i)}return E(Ht,{children:[E("button",{type:"button",onClick:()=>e.current.click(),children:a.children}),E("input",{ref:e,type:"file",accept:a.accept,hidden:!0,onChange:t})]})}function Tf({ownAvatar:a}){let{glb:e,outcome:t,loadError:n}=a,i=a.activity??(e||n?void 0:{label:"Loading your avatar\u2026"});return E("div",{id:"avatar-progress",role:"status",children:[i&&E("label",{children:[i.label,i.fraction===void 0?E("progress",{},"indeterminate"):E("progress",{value:i.fraction})]}),t&&!t.isError&&E("p",{class:"success",children:t.text}),t?.isError&&E("p",{class:"message error dismissible",children:[t.text,E(wi,{icon:ja,label:"Dismiss",onClick:()=>a.outcome=void 0})]}),n&&!i&&E("p",{class:"message error",children:n})]})}function Cf({title:a,isHidden:e,children:t,onClose:n}){return E("section",{class:"panel","aria-label":a,hidden:e,onKeyDown:({key:i})=>i==="Escape"&&n(),children:[E("div",{class:"panel-header",children:[E("h2",{children:a}),E(wi,{icon:ja,label:"Close",onClick:n})]}),t]})}var Ef=["Photo","Hair","Face","Body","Clothes"],ZP={hair:"Hair",age:"Face",face_shape:"Face",skin_color:"Face",eye_color:"Face",facial_hair:"Face",facial_hair_color:"Face",glasses:"Face",glasses_color:"Face",sunglasses:"Face",top:"Clothes",bottom:"Clothes",shoes:"Clothes"},JP={ArrowLeft:-1,ArrowRight:1};function Cv({session:a,ownAvatar:e,turntable:t,onClose:n}){let[i,s]=La("Photo"),r=Mn(null),l=Object.entries(e.catalog?.fields??{}).filter(([d])=>(ZP[d.split(".")[0]]??"Body")===i);Wn(()=>{r.current.querySelector("[aria-selected=true]").focus(),e.outcome=void 0},[i]);let u=i==="Hair"||i==="Face"||i==="Photo"&&e.isNewSelfie;Wn(()=>{t.shot=u?"face":"body"},[u]);function c({key:d}){let f=JP[d];f&&s(Ef.at((Ef.indexOf(i)+f)%Ef.length))}return E(Cf,{title:"Your avatar",onClose:n,children:[E("div",{ref:r,role:"tablist","aria-label":"Parts of the avatar",onKeyDown:c,children:Ef.map(d=>E("button",{role:"tab","aria-selected":d===i,tabIndex:d===i?0:-1,onClick:()=>s(d),children:d}))}),E("div",{class:"panel-body stack",role:"tabpanel","aria-label":i,children:[i==="Photo"&&E(jP,{session:a,ownAvatar:e}),i!=="Photo"&&E($P,{ownAvatar:e}),l.map(([d,f])=>E(wv,{name:d,field:f,ownAvatar:e},d))]},i),E(Tf,{ownAvatar:e}),E("div",{class:"panel-footer editor-footer",children:[E("p",{class:"caption",children:"Each change is saved at once."}),E("button",{class:"primary",onClick:n,children:"Done"})]})]})}function $P({ownAvatar:{status:a}}){return a?.is_uploaded?E("p",{class:"message",children:"An edit replaces the avatar that you uploaded."}):a?.placeholder_chosen?E("p",{class:"message",children:"Your avatar is hidden. Show it to see your edits."}):null}function jP({session:a,ownAvatar:e}){let{status:t}=e,n=!!t?.placeholder_chosen;async function i(){await kl("Delete your avatar?","Your avatar and your edits will be erased from the server. This cannot be undone.","Delete")&&await e.deleteAvatar()}return E(Ht,{children:[E("div",{class:"tiles",children:[E(wf,{ownAvatar:e}),a.hasRole("avatar_upload")&&E(rg,{accept:".vrm,.glb",onSelect:s=>e.uploadFile(s),children:[E(Ll,{}),"Upload a VRM"]})]}),E("p",{class:"caption",children:["A selfie gives your face and hair. A full-length photo gives your shape and clothes.",a.hasRole("avatar_upload")&&" A VRM or GLB file is a 3D avatar from another program."]}),E("div",{class:"menu",children:[E("button",{onClick:()=>e.setHidden(!n),children:[n?E(wl,{}):E(Il,{}),n?"Show my avatar":"Hide my avatar"]}),E("button",{disabled:!Object.keys(t?.edits??{}).length,onClick:()=>e.resetEdits(),children:[E(Fl,{}),"Undo my edits"]}),a.hasRole("headset")&&E("button",{onClick:()=>e.requestRebuild(),children:[E(Pl,{}),"Rebuild from my headset"]}),E("button",{class:"destructive",onClick:i,children:[E(Ii,{}),"Delete my avatar"]})]})]})}var QP=128;function Ev({session:a,isHidden:e,onEdit:t}){let{claims:n,ownAvatar:i,exitMessage:s}=a;function r(o){o.preventDefault(),a.joinRoom()}return E("form",{id:"lobby",class:"panel","aria-label":"Lobby",hidden:e,onSubmit:r,children:[E("div",{class:"panel-body stack",children:[E("h2",{class:"title",children:"Ready to join?"}),E("p",{id:"problem",class:"message",role:"alert",children:s}),E("label",{class:"field",children:[n.name?"Your name, from your invitation":"Your name",E("input",{id:"name",type:"text",dir:"auto",autocomplete:"name",maxLength:QP,placeholder:n.identity,readOnly:!!n.name,value:n.name||a.chosenName,onInput:o=>a.chosenName=o.currentTarget.value})]}),i&&E("div",{class:"field",role:"group","aria-labelledby":"avatar-label",children:[E("span",{id:"avatar-label",children:"Your avatar"}),E("div",{class:"tiles",children:[E(wf,{ownAvatar:i}),E("button",{id:e?void 0:"avatar-button",type:"button",onClick:t,children:[E(Ms,{}),"Customize"]})]}),!e&&E(Tf,{ownAvatar:i})]}),a.hasRole("speaker")&&E(eD,{session:a})]}),E("div",{class:"panel-footer",children:[i?.activity&&E("p",{class:"caption",children:"You can join now. Your avatar follows in a few seconds."}),E("button",{id:"join",class:"primary large",children:a.hasRole("speaker")&&a.isMuted?"Join muted":"Join"})]})]})}function eD({session:a}){let{microphone:e}=a,{track:t}=e,n=Mn(null);return Fr(()=>{if(!t)return;let i=requestAnimationFrame(function s(){n.current?.style.setProperty("--level",e.analyzer.level.toFixed(2)),i=requestAnimationFrame(s)});return()=>cancelAnimationFrame(i)},[t]),E("div",{class:"field",role:"group","aria-labelledby":"microphone-label",children:[E("span",{id:"microphone-label",children:t?"Microphone: speak to check it":"Microphone"}),E("div",{class:"microphone-check",children:[E("button",{id:"microphone",type:"button",onClick:()=>a.runAction(()=>a.toggleMicrophone()),children:[t?E(vs,{}):E($a,{}),t?"Turn off":"Turn on"]}),E("div",{id:"level",ref:n},t?.id)]}),t&&e.devices.length>1&&E("select",{"aria-label":"Input device",value:t.getSettings().deviceId,onChange:({currentTarget:{value:i}})=>a.runAction(()=>e.open(i)),children:e.devices.map(({deviceId:i,label:s})=>E("option",{value:i,children:s}))})]})}var tD={placeholder:"Placeholder",provisional:"First avatar",final:"Avatar"};function og({poses:a,latencyS:e=0},t){return a.latest?t-a.latest.timeS<1.5+e&&a.latest.confidence>.05:!1}function Rv(a,e){let{role:t,recording:n,playback:i,avatar:s,poses:r,member:o}=a;if(n)return"Recording";if(i)return"Playback";if(t!=="headset")return o.avatar_hash?"Without a headset":"Watching";if(!og(a,e))return r.latest?"Tracking lost":"Headset sends no motion yet";let l=s?.quality?tD[s.quality]:"Loading";return s?.shape==="fitted"?`${l}, fitted`:l}function Rf(a){if(!a?.recorders.length)return"";let t=`${a.audioRecorders.length?"Voices and motion are":"Motion, but no audio, is"} being recorded by ${a.recorders.map(({name:n})=>n).join(", ")}`;return a.connected?t:`Last known: ${t}`}function Pv({session:a}){let e=Rf(a.room);return E(Ht,{children:[E("p",{id:"outage",class:"banner outage",role:"alert",children:[a.outageText&&E(Bl,{}),a.outageText&&E("span",{children:a.outageText})]}),E("p",{id:"recording",class:"banner",role:"alert",children:[e&&E(Al,{}),e&&E("span",{title:e,children:e})]})]})}function Dv({session:a}){return E("div",{id:"toast",role:"alert",children:a.toast&&E("p",{children:[a.toast,E(wi,{icon:ja,label:"Dismiss",onClick:()=>a.showToast("")})]})})}var nD=80,aD=200,iD=137,sD=new Intl.Segmenter;function Fv({session:a,room:e,isHidden:t,onClose:n}){let i=[...e.participants.values()].sort((r,o)=>+(o===e.me)-+(r===e.me));async function s(){await kl("End the meeting?","Everyone will be disconnected, including you.","End meeting")&&await e.endRoom()}return E(Cf,{title:"People",isHidden:t,onClose:n,children:[E("ul",{id:"people",class:"panel-body",tabIndex:0,"aria-label":"Participants",children:i.map(r=>E(rD,{session:a,room:e,participant:r},r.identity))}),a.hasRole("host")&&E("div",{class:"panel-footer",children:E("button",{class:"destructive",disabled:!e.connected,onClick:()=>a.runAction(s),children:"End meeting for everyone"})})]})}function rD({session:a,room:e,participant:t}){let{name:n,identity:i}=t,s=t===e.me,r=e.connected&&t.speaking,o=e.connected&&a.hasRole("host")&&!s;async function l(){await kl("Remove this person?",E(Ht,{children:[E("bdi",{children:n})," will be disconnected, and will need a new link to return."]}),"Remove")&&await e.removeParticipant(i)}return E("li",{class:r?"speaking":void 0,children:[E("span",{class:"initial","aria-hidden":"true","data-initial":cD(n),style:{"--hue":dD(i)}}),E("div",{class:"details",children:[E("div",{class:"name-line",children:[E("bdi",{class:"name",title:n,children:n}),s&&E("span",{class:"local-mark",children:"You"})]}),E("div",{class:"caption",children:[E("span",{class:"state",children:e.connected?Rv(t,st()):"Unknown while you are offline"}),e.connected&&E(lD,{participant:t})]})]}),e.connected&&E(oD,{participant:t}),o&&!t.muted&&E("button",{class:"mute","aria-label":`Mute ${n}`,onClick:()=>a.runAction(()=>e.muteParticipant(i)),children:"Mute"}),o&&E(wi,{icon:Ol,label:`Remove ${n}`,onClick:()=>a.runAction(l)})]})}function oD({participant:{speaking:a,muted:e}}){if(!a&&!e)return null;let t=a?"Speaking":"Muted";return E("span",{class:"voice",title:t,children:[a?E(bl,{}):E($a,{}),E("span",{class:"visually-hidden",children:t})]})}function lD({participant:a}){if(!og(a,st()))return null;let e=(a.latencyS??0)*1e3;return E("span",{class:"latency","data-severity":uD(e),title:"Latency from their cameras to this page",children:[e.toFixed(0)," ms"]})}function uD(a){return a<nD?"normal":a<aD?"warning":"error"}function cD(a){return sD.segment(a.trim()).containing(0)?.segment.toUpperCase()??""}function dD(a){return[...a].reduce((e,t)=>(e+iD*t.codePointAt(0))%360,0)}function Ov({session:a,room:e,xrSession:t,panel:n,onPanelChange:i}){let{isMuted:s}=a,r=t.isSupported&&a.hasRole("headset")&&!t.isPresenting;function o(u){let c=n===u;return{id:`${u}-button`,"aria-expanded":c,onClick:()=>i(c?void 0:u)}}function l(){i(void 0),a.runAction(()=>t.runSession(e))}return E("footer",{id:"actions",children:[a.hasRole("speaker")&&E("button",{id:"microphone",class:s?"is-muted":"primary",onClick:()=>a.runAction(()=>a.toggleMicrophone()),children:[s?E($a,{}):E(vs,{}),s?"Unmute":"Mute"]}),a.ownAvatar&&E("button",{...o("avatar"),children:[E(Ms,{}),"Avatar"]}),E("button",{...o("people"),children:[E(Nl,{}),E("span",{children:["People ",E("span",{class:"count",children:e.participants.size})]})]}),r&&E("button",{id:"vr",disabled:!e.connected,onClick:l,children:[E(Rl,{}),"Enter VR"]}),E("button",{id:"leave",class:"danger",onClick:()=>a.leaveRoom(),children:[E(Cl,{}),"Leave"]})]})}var fD="Your avatar. The left and right arrow keys turn it.",hD="The room. Arrow keys turn the camera, plus and minus zoom, and W, A, S and D move you.";function Nv({session:a,sceneView:e,tagContainer:t,audioContext:n,isTurntableVisible:i}){let{room:s,hasBody:r,outageText:o}=a,{cameraController:l}=e,u=e.renderer.domElement,c=Mn(null);Wn(()=>c.current.append(u,t),[]),Wn(()=>{u.ariaLabel=i?fD:hD},[i]);let d=[...s?.participants.values()??[]].filter(_=>_!==s?.me),f=n.state==="suspended"&&d.some(({muted:_})=>!_),h=!!s?.connected&&!i;function m(){l.startAutoFraming(),u.focus()}return E("div",{id:"viewport",class:o?"offline":void 0,children:[E("div",{id:"scene",ref:c}),E("div",{class:"overlay top",children:[E(Dv,{session:a}),f&&E("button",{class:"primary",onClick:()=>n.resume(),children:[E(Ul,{})," Turn on sound"]}),h&&!d.length&&E("p",{class:"pill",children:"Nobody else is here yet"})]}),E("div",{class:"overlay bottom",children:[h&&!l.isAutoFraming&&E("button",{id:"show-everyone",onClick:m,children:[E(Dl,{})," Show everyone"]}),h&&E("p",{id:"hint",class:"pill",children:[E("span",{class:"for-pointer",children:["Drag to look around",r&&" \xB7 Click the floor to move"]}),E("span",{class:"for-touch",children:["Drag to look around",r&&" \xB7 Tap the floor to move"]}),E("span",{class:"for-keyboard",children:["Arrow keys look around",r&&" \xB7 W A S D move"]})]})]})]})}var pD=matchMedia("(width >= 900px)"),mD=3e3;function Uv({session:a,sceneView:e,xrSession:t,tagContainer:n,audioContext:i}){let{phase:s,claims:r,room:o,ownAvatar:l}=a,[u,c]=La(void 0),d=Mn(s),f=u==="avatar"&&l!==void 0,h=l!==void 0&&(f||s==="lobby")&&!t.isPresenting;Wn(()=>{c(s==="meeting"&&pD.matches?"people":void 0),s==="meeting"&&d.current==="lobby"&&e.renderer.domElement.focus(),d.current=s},[s]),Wn(()=>e.setTurntableVisible(h),[h]),Wn(()=>{f||(e.turntable.shot=l?.isNewSelfie?"face":"body")},[f,l?.isNewSelfie]),Fr(()=>{if(!h)return;l.refresh();let _=setInterval(()=>document.hidden||l.refresh(),mD);return()=>clearInterval(_)},[h,l]),Fr(()=>{a.runAction(()=>e.turntable.loadAvatar(l?.glb))},[l?.glb]),Fr(()=>{document.title=r?`${r.room} \xB7 egocast`:"egocast"},[r]);function m(){c(void 0),setTimeout(()=>document.getElementById(`${u}-button`)?.focus())}return E("div",{id:"page","data-phase":s,children:[E("header",{children:[E("div",{class:"top-bar",children:[E("h1",{children:[E(Yy,{}),E("span",{id:"room",dir:"auto",title:r?.room,hidden:!r,children:r?.room})]}),E("p",{id:"status",role:"status",class:o?.connected?"connected":void 0,children:gD(a)})]}),E(Pv,{session:a})]}),E("main",{children:[E(Nv,{session:a,sceneView:e,tagContainer:n,audioContext:i,isTurntableVisible:h}),s==="signIn"&&E("div",{class:"panel",children:E("div",{class:"panel-body",children:E(Ky,{title:"Join a meeting",errorMessage:a.exitMessage,onSubmit:_=>a.signIn(_),children:"Paste the whole link from your invitation, or ask the host for a new one."})})}),s==="lobby"&&E(Ev,{session:a,isHidden:f,onEdit:()=>c("avatar")}),o&&E(Fv,{session:a,room:o,isHidden:u!=="people",onClose:m}),f&&E(Cv,{session:a,ownAvatar:l,turntable:e.turntable,onClose:m})]}),o&&E(Ov,{session:a,room:o,xrSession:t,panel:u,onPanelChange:c})]})}function Bv(){return E("main",{id:"sign-in",class:"stack",children:[E("h1",{class:"title",children:"This browser cannot show the meeting"}),E("p",{id:"status",children:"The page requires WebGL 2. Enable hardware acceleration, or use a current Chrome or Edge."})]})}function gD({phase:a,room:e,outageText:t}){return t?"Offline":e?.connected?"Connected":e||a==="loading"?"Connecting\u2026":""}var xD=3,Or=1024,Pf=64,lg=28,kv=.9,_D=new T(0,.34,-1.2),Df=class extends so{context;text="";constructor(){let e=document.createElement("canvas");e.width=Or,e.height=xD*Pf;let t=Object.assign(new Ki(e),{colorSpace:vt});super(new nr({map:t,depthTest:!1})),this.context=e.getContext("2d"),this.name="notice",this.scale.set(kv,kv*e.height/Or,1),this.position.copy(_D),this.visible=!1}setLines(e){let t=e.join(`
`);t!==this.text&&(this.text=t,this.visible=e.length>0,this.context.reset(),e.forEach((n,i)=>this.drawLine(n,i*Pf)),this.material.map.needsUpdate=!0)}drawLine(e,t){let{context:n}=this;Object.assign(n,{font:"600 34px Inter, sans-serif",textAlign:"center",textBaseline:"middle"});let i=Math.min(n.measureText(e).width+2*lg,Or);n.fillStyle="#c8322b",n.beginPath(),n.roundRect((Or-i)/2,t+2,i,Pf-4,lg),n.fill(),n.fillStyle="#fff",n.fillText(e,Or/2,t+Pf/2,Or-2*lg)}};var SD=2,yD=new jt(it.DEFAULT_UP,0),vD=10,zv=new T(0,0,-1),Ff=class{sceneView;session;destinationRing=new Li("destination");rayLine=new Da(new mt().setFromPoints([new T,zv]),new ui({color:1226107}));constructor(e,t){this.sceneView=e,this.session=t,e.meetingGroup.add(this.destinationRing);for(let n=0;n<SD;n++){let i=e.renderer.xr.getController(n);i.addEventListener("selectstart",()=>i.add(this.rayLine)),i.addEventListener("selectend",()=>this.handleSelectEnd(i)),i.addEventListener("disconnected",()=>i.remove(this.rayLine)),e.origin.add(i)}}update(){let e=this.rayLine.parent;if(!e)return this.destinationRing.setPoint(void 0);let t=Hv(e);this.destinationRing.setPoint(t&&gs(t)),this.rayLine.scale.z=t?.distanceTo(e.getWorldPosition(new T))??1}handleSelectEnd(e){if(this.rayLine.parent!==e)return;e.remove(this.rayLine);let{room:t}=this.session,n=Hv(e);if(!n||!t?.me)return;let i=gs(n).sub(this.sceneView.camera.getWorldPosition(new T)),[s,r,o,l]=t.me.place;this.session.runAction(()=>t.moveTo([s+i.x,r,o+i.z,l]))}};function Hv(a){a.updateWorldMatrix(!0,!1);let e=new Un(new T,zv.clone()).applyMatrix4(a.matrixWorld),t=e.intersectPlane(yD,new T);return t&&t.distanceTo(e.origin)<vD?t:void 0}var Gv="immersive-vr",MD={requiredFeatures:["local-floor"],optionalFeatures:["hand-tracking"]},Of=class{isSupported=!1;sceneView;meetingSession;notice=new Df;teleporter;sender;constructor(e,t){this.sceneView=e,this.meetingSession=t,this.teleporter=new Ff(e,t),e.camera.add(this.notice),navigator.xr?.isSessionSupported(Gv).catch(()=>!1)?.then(i=>this.isSupported=i)}get isPresenting(){return this.sceneView.renderer.xr.isPresenting}async runSession(e){let t=await navigator.xr.requestSession(Gv,MD),n=new AbortController,i=new Promise(s=>t.addEventListener("end",s));t.addEventListener("end",()=>n.abort()),e.on("close",()=>t.end(),n.signal),this.sender=new ll(e);try{await Promise.all([this.sceneView.renderer.xr.setSession(t),e.setBody(!0)]),await i}finally{n.signal.aborted||await t.end(),await e.setBody(!1)}}update(e,t){let n=this.sceneView.renderer.xr.getReferenceSpace();e.firstPerson=!!t,this.notice.setLines(t?this.listNotices(e.room):[]),this.teleporter.update(),!(!t||!n||!this.sender)&&(this.sender.update(t,n),e.seat(this.sceneView.origin,this.sender.offset))}listNotices(e){let{outageText:t,toast:n}=this.meetingSession;return[Rf(e),t,n].filter(Boolean)}};var bD=200,Vv=Hm(),qn=AD(),Nr=new To,bs={stage:qn,listener:Nr},Qa=new lf(Nr.context,{onChange:cg,onRoomChange:ID}),qv=new df(qn),ug=new Of(qn,Qa),LD=new cf(qn,Qa),Wv=st();function AD(){try{return new Lf(Object.assign(document.createElement("canvas"),{id:"stage",tabIndex:0,role:"application"}))}catch(a){throw As(E(Bv,{}),document.body),a}}function ID(a){bs.crowd?.removeFromParent();let e=a&&new pl(a);bs.room=a,bs.crowd=e,bs.voices=e&&new ml(e,Nr),e&&(e.viewpoint=qn.camera,qn.meetingGroup.add(e))}function cg(){let a={session:Qa,sceneView:qn,xrSession:ug,tagContainer:qv.element,audioContext:Nr.context};As(E(Uv,{...a}),document.body)}function wD(){LD.avoidReplayedParticipants(),document.hidden?bs.voices?.update():ug.isPresenting||cg()}function TD(a,e){let{crowd:t,voices:n}=bs,{turntable:i}=qn,s=st(),r=s-Wv;Wv=s,t&&ug.update(t,e),t?.update(s),n?.update(),Qa.microphone.analyzer.update(s),i.visible&&i.update(s,r,Qa.microphone.analyzer);let l=[...t?.avatars.values()??[]].filter(({visible:d})=>d).map(({bones:d})=>d[mn]),u=t?.room.me&&t.avatars.get(t.room.me),c=document.querySelector("dialog[open]")!==null;qn.framePacer.isSuspended=i.visible&&(c||Qa.ownAvatar?.activity!==void 0),qn.renderFrame(l,u?.bones[mn],r)&&qv.update(t)}function Xv(a=Hm()){a&&Qa.signIn(a,!!a.token)}Object.assign(window,{viewer:bs});qn.camera.add(Nr);for(let a of["click","keydown"])addEventListener(a,()=>Nr.context.resume(),{capture:!0});addEventListener("hashchange",()=>Xv());addEventListener("pagehide",()=>Qa.room?.close());addEventListener("pageshow",({persisted:a})=>a&&location.reload());Vv?Xv(Vv):Qa.resume();cg();setInterval(wD,bD);qn.renderer.setAnimationLoop(TD);
